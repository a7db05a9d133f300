aks = true
