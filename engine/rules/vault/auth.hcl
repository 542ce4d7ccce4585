rule "a cluster's certificate is cleared when it is left out, unless Vault may not use its own" {
  types = ["vault_kubernetes_auth_backend_config"]

  field {
    paths   = ["kubernetes_ca_cert"]
    removes = !new.disable_local_ca_jwt
  }

  example {
    config = { kubernetes_host = "https://a", kubernetes_ca_cert = "a" }
    update = [{ kubernetes_ca_cert = null }]
  }

  example {
    config = { kubernetes_host = "https://a", kubernetes_ca_cert = "a", disable_local_ca_jwt = true }
    none   = [{ kubernetes_ca_cert = null }]
  }
}
