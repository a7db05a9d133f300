variable "keda" {
  type    = bool
  default = false
}
