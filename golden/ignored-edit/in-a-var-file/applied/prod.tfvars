size_gb = 100
