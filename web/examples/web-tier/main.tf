provider "aws" {
  region = "eu-west-1"

  default_tags {
    tags = { Service = "shop" }
  }
}

variable "app_port" {
  type    = number
  default = 9090 # 8080 when this was last applied
}

module "network" {
  source = "./network"

  cidr  = "10.0.0.0/16"
  zones = ["eu-west-1a", "eu-west-1b"]
}

resource "aws_security_group" "web" {
  name   = "shop-web"
  vpc_id = module.network.vpc_id
}

resource "aws_vpc_security_group_ingress_rule" "app" {
  security_group_id = aws_security_group.web.id
  cidr_ipv4         = "10.0.0.0/16"
  ip_protocol       = "tcp"
  from_port         = var.app_port
  to_port           = var.app_port
}

data "cloudinit_config" "web" {
  part {
    content_type = "text/cloud-config"
    content      = yamlencode({ packages = ["nginx"] })
  }

  part {
    content_type = "text/x-shellscript"
    filename     = "boot.sh"
    content      = templatefile("boot.sh.tftpl", { port = var.app_port })
  }
}

resource "aws_launch_configuration" "web" {
  name_prefix      = "shop-web-"
  image_id         = "ami-12c6146b"
  instance_type    = "t3.small"
  security_groups  = [aws_security_group.web.id]
  user_data_base64 = data.cloudinit_config.web.rendered

  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_autoscaling_group" "web" {
  name                 = "shop-web"
  launch_configuration = aws_launch_configuration.web.name
  vpc_zone_identifier  = module.network.subnet_ids
  min_size             = 2
  max_size             = 4
}

output "port" {
  value = var.app_port
}
