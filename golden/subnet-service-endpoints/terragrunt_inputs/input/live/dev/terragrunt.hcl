terraform {
  source = "../../modules//stack"
}
