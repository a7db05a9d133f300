resource "azuread_application" "main" {
  display_name = "shop"
  api {
    requested_access_token_version = 2
  }
  optional_claims {
    access_token {
      name = "email"
    }
  }
  web {
    homepage_url = "https://shop.example"
  }
}
