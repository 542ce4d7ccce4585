variable "users" {
  default = ["bob", "carol"] # "alice" came first in this list
}

# Everyone after alice shifts to a new index.
resource "terraform_data" "by_count" {
  count            = length(var.users)
  triggers_replace = var.users[count.index]
}

# Each keeps their key, so only alice goes.
resource "terraform_data" "by_key" {
  for_each         = toset(var.users)
  triggers_replace = each.key
}
