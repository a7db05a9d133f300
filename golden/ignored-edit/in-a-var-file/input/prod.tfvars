size_gb = 500
