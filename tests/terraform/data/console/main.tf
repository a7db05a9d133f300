variable "text" { type = string }
variable "count_as_text" { type = number }
variable "switch_as_text" { type = bool }
variable "names" { type = list(string) }
variable "unique" { type = set(string) }
variable "unique_numbers" { type = set(number) }
variable "tags" { type = map(string) }
variable "mixed_list" { type = list(any) }
variable "mixed_map" { type = map(any) }
variable "pair" { type = tuple([string, number]) }
variable "anything" {}
variable "null_list" { type = list(string) }
variable "null_object" { type = object({ id = string }) }

variable "pool" {
  type = object({ name = string, size = optional(string), nodes = optional(number, "3") })
}

variable "pools" {
  type = map(object({
    zones   = optional(set(string), [2, 1])
    upgrade = optional(object({ surge = optional(string, "10%") }))
  }))
}

variable "nested_default" {
  type    = object({ inner = optional(object({ on = optional(bool, true) }), {}) })
  default = {}
}

variable "null_allowed" {
  type    = string
  default = "fallback"
}

variable "null_refused" {
  type     = string
  default  = "fallback"
  nullable = false
}

locals {
  heredoc = <<TEXT
  a ${1 + 1}\n
b
TEXT

  indented = <<-TEXT
    a
      ${"b"}

    %{for item in [1, 2]~}
    ${item}
    %{endfor~}
  TEXT
}
