variable "group" {
  type = string
}

variable "zone_name" {
  type = string
}

variable "storage" {
  type = object({ account = string, container = string })
}

variable "events" {}
