kubernetes_version = "1.26.3"
