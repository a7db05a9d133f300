oidc = false
