data "template_file" "greeting" {
  template = file("greeting.tpl")

  vars = {
    key = "hello"
  }
}

resource "terraform_data" "greeting" {
  input = data.template_file.greeting.rendered
}

output "greeting" {
  value = data.template_file.greeting.rendered
}
