blob = true
