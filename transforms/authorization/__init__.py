from transforms.authorization.role_definition_scope import RoleDefinitionScope

RULES = (RoleDefinitionScope(),)
