rule "an object that the last refresh found changed in the cluster is applied again" {
  types = ["kubectl_manifest"]

  field {
    paths = ["uid"]
    value = creating ? null : old.uid != old.live_uid ? unknown : null
  }

  field {
    paths = ["yaml_incluster"]
    value = creating ? null : old.uid == old.live_uid && old.yaml_incluster != old.live_manifest_incluster ? unknown : null
  }

  example {
    config = { yaml_body = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  namespace: b\n" }
    state  = { uid = "1", live_uid = "1", yaml_incluster = "a", live_manifest_incluster = "a" }
    none   = [{}]
  }

  example {
    config = { yaml_body = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  namespace: b\n" }
    state  = { uid = "1", live_uid = "1", yaml_incluster = "a", live_manifest_incluster = "b" }
    update = [{}]
  }

  example {
    config = { yaml_body = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  namespace: b\n" }
    state  = { uid = "1", live_uid = "2", yaml_incluster = "a", live_manifest_incluster = "a" }
    update = [{}]
  }
}
