keda = false
