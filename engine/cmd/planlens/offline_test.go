//go:build unix

package main

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

const reachingOut = `
terraform {
  backend "s3" {
    bucket    = "b"
    key       = "k"
    endpoints = { s3 = "URL" }
  }
}
provider "aws" {
  region = "us-east-1"
  endpoints { sts = "URL" }
}
module "archive" { source = "URL/module.zip" }
module "repository" { source = "git::URL/module.git" }
data "aws_caller_identity" "a" {}
data "http" "a" { url = "URL" }
data "tls_certificate" "a" { url = "URL" }
data "terraform_remote_state" "a" {
  backend = "http"
  config  = { address = "URL" }
}
resource "terraform_data" "a" {}`

func TestAPreviewOpensNoConnection(t *testing.T) {
	t.Parallel()
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(net.Conn, http.ConnState) { t.Error("the preview connected") }
	server.Start()
	defer server.Close()
	newProject(t, strings.ReplaceAll(reachingOut, "URL", server.URL)).run("planlens preview")
}
