resource "random_password" "p" {
  length = 20
}


resource "azurerm_mssql_server" "main" {
  name = "shop"
  administrator_login_password = random_password.p.result
}
