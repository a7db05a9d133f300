env                = "dev"
kubernetes_version = "1.27.1"
