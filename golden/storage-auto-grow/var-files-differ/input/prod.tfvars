grows = true
