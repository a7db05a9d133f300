from transforms.pins.deprecated import Deprecated
from transforms.pins.provider_version_pin import ProviderVersionPin

RULES = (Deprecated(), ProviderVersionPin())
