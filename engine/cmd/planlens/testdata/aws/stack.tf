terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

provider "aws" {
  s3_use_path_style = true
}

variable "team" { default = "web" }
variable "greeting" { default = "hello" }

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  tags       = { Team = var.team }
}

resource "aws_security_group" "web" {
  name   = "web"
  vpc_id = aws_vpc.main.id
  ingress {
    description = var.team
    from_port   = 443
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = [aws_vpc.main.cidr_block]
  }
}

resource "aws_s3_bucket" "assets" {
  bucket = "assets"
}

resource "aws_iam_role" "web" {
  name        = "web"
  description = "Servers of ${var.team}"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_launch_configuration" "web" {
  name_prefix     = "web-"
  image_id        = "ami-12c6146b"
  instance_type   = "t3.micro"
  security_groups = [aws_security_group.web.id]
  user_data       = templatefile("boot.sh.tftpl", { greeting = var.greeting, bucket = aws_s3_bucket.assets.id })
  lifecycle {
    create_before_destroy = true
  }
}
