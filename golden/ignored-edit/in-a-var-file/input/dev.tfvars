size_gb = 20
