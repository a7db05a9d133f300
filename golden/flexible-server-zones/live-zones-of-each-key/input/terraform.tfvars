servers = {
  a = {}
  b = {}
}
