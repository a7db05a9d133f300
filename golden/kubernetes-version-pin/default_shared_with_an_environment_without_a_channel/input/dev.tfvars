channel = "patch"
