from transforms.companions import companion_fields

RULES = (companion_fields.RULE,)
