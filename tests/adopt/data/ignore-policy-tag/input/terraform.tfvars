node_count = 3 # sized for the nightly jobs
