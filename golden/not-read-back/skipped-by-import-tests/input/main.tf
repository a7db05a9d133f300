resource "azuread_application_certificate" "main" {
  name = "shop"
  value = "abc"
  encoding = "pem"
}
