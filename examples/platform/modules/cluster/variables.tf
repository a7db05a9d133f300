variable "resource_group" {
  type = object({ name = string, location = string })
}

variable "kubernetes_version" {
  type = string
}

variable "subnet_id" {
  type = string
}

variable "blob_driver" {
  type = bool
}

variable "keda_enabled" {
  type = bool
}
