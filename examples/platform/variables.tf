variable "environment" {
  type = string
}

variable "kubernetes_version" {
  type = string
}

variable "nfs_volumes" {
  description = "Whether workloads mount blob containers over NFS."
  type        = bool
  default     = false
}

variable "keda_enabled" {
  type    = bool
  default = false
}

variable "subnets" {
  type = map(object({
    cidr              = string
    service_endpoints = optional(list(string), [])
  }))
}
