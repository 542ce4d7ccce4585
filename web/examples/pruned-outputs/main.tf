# The state still holds two outputs that are gone from here:
# "foo" was deleted, and "address" is now called "endpoint".

output "endpoint" {
  value = "https://shop.example.com"
}

output "region" {
  value = "eu-west-1"
}
