from transforms.tags.policy_tags import PolicyTags
from transforms.tags.volatile_timestamps import VolatileTimestamps

RULES = (PolicyTags(), VolatileTimestamps())
