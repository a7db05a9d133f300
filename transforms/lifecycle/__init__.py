from transforms.lifecycle.ignored_edit import IgnoredEdit
from transforms.lifecycle.stale_ignore import StaleIgnore

RULES = (IgnoredEdit(), StaleIgnore())
