grows = false
