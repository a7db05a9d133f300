from transforms.children.mixed_children import MixedChildren

RULES = (MixedChildren(),)
