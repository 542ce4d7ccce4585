provider "aws" {
  region = "eu-west-1"
}

data "template_file" "boot" {
  template = file("boot.sh.tpl")

  vars = {
    cluster = "blue"
  }
}

# The state holds only the SHA-1 of user_data.
resource "aws_launch_configuration" "worker" {
  name_prefix   = "worker-"
  image_id      = "ami-12c6146b"
  instance_type = "t3.small"
  user_data     = data.template_file.boot.rendered
}
