# $${purpose} reaches the template engine as ${purpose}.
# Take one $ away to see the error, and its fix.

data "template_file" "bucket_name" {
  template = "$${purpose}-$${region}"

  vars = {
    purpose = "logs"
    region  = "eu-west-1"
  }
}

resource "terraform_data" "bucket" {
  triggers_replace = data.template_file.bucket_name.rendered
}

output "bucket" {
  value = data.template_file.bucket_name.rendered
}
