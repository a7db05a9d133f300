variable "container" {
  type    = object({ image = string })
  default = null
}

resource "azurerm_linux_web_app" "this" {
  name = "shop"

  site_config {
    dynamic "application_stack" {
      for_each = var.container == null ? [] : [var.container]

      content {
        docker_image_name = application_stack.value.image
      }
    }
  }
}
