module "database" {
  source = "./database"

  name = "orders"
}

# Without this block, the database is destroyed and created anew.
moved {
  from = terraform_data.database
  to   = module.database.terraform_data.this
}
