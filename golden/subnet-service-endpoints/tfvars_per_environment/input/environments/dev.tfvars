blob = false
