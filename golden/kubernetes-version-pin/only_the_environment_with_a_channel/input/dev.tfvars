channel            = "patch"
kubernetes_version = "1.27.1"
