from transforms.pins.provider_version_pin import ProviderVersionPin

RULES = (ProviderVersionPin(),)
