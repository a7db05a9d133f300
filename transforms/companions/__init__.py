from transforms.companions.companion_fields import CompanionFields

RULES = (CompanionFields(),)
