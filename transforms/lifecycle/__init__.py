from transforms.lifecycle.ignored_edit import IgnoredEdit

RULES = (IgnoredEdit(),)
