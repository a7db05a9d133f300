aks = false
