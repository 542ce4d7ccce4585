rule "short names of the scopes of nodes" {
  types    = ["google_container_cluster", "google_container_node_pool"]
  releases = ">= 5"

  field {
    paths = ["node_config.oauth_scopes"]
    same  = toset([for scope in from : google_scope(scope)]) == toset([for scope in to : google_scope(scope)])
  }

  example {
    config  = { name = "a", node_config = { oauth_scopes = ["https://www.googleapis.com/auth/cloud-platform"] } }
    none    = [{ node_config = { oauth_scopes = ["cloud-platform"] } }]
    replace = [{ node_config = { oauth_scopes = ["storage-ro"] } }]
  }
}

rule "short names of the scopes of an instance" {
  types    = ["google_compute_instance", "google_compute_instance_template", "google_compute_region_instance_template"]
  releases = ">= 5"

  field {
    paths = ["service_account.scopes"]
    same  = toset([for scope in from : google_scope(scope)]) == toset([for scope in to : google_scope(scope)])
  }

  example {
    types  = ["google_compute_instance"]
    config = { name = "a", service_account = { email = "a", scopes = ["https://www.googleapis.com/auth/cloud-platform"] } }
    none   = [{ service_account = { scopes = ["cloud-platform"] } }]
    update = [{ service_account = { scopes = ["storage-ro"] } }]
  }

  example {
    types   = ["google_compute_instance_template", "google_compute_region_instance_template"]
    config  = { name = "a", service_account = { email = "a", scopes = ["https://www.googleapis.com/auth/cloud-platform"] } }
    none    = [{ service_account = { scopes = ["cloud-platform"] } }]
    replace = [{ service_account = { scopes = ["storage-ro"] } }]
  }
}

rule "a subnetwork by its name" {
  types    = ["google_compute_instance", "google_compute_instance_from_template"]
  releases = ">= 5"

  field {
    paths = ["network_interface.subnetwork"]
    same  = equivalent("link name", from, to)
  }

  example {
    config = { name = "a", network_interface = { subnetwork = "a" } }
    state  = { network_interface = { subnetwork = "https://www.googleapis.com/compute/v1/projects/p/regions/r/subnetworks/a" } }
    none   = [{}]
    update = [{ network_interface = { subnetwork = "b" } }]
  }
}

rule "one port is stored as a range" {
  types    = ["google_compute_forwarding_rule", "google_compute_global_forwarding_rule"]
  releases = ">= 5"

  field {
    paths = ["port_range"]
    same  = from == "${to}-${to}"
  }

  example {
    config  = { name = "a", port_range = "80-80" }
    none    = [{ port_range = "80" }]
    replace = [{ port_range = "443" }]
  }
}

rule "a range that Redis was left to choose" {
  types    = ["google_redis_instance"]
  releases = ">= 5"

  field {
    paths = ["secondary_ip_range"]
    same  = from != "" && lower(to) == "auto"
  }

  example {
    config = { name = "a", secondary_ip_range = "10.0.0.0/28" }
    none   = [{ secondary_ip_range = "auto" }]
    update = [{ secondary_ip_range = "10.0.1.0/28" }]
  }
}

rule "a range of a cluster that is given by its size" {
  types    = ["google_container_cluster"]
  releases = ">= 5"

  field {
    paths = ["ip_allocation_policy.cluster_ipv4_cidr_block", "ip_allocation_policy.services_ipv4_cidr_block"]
    same  = startswith(to, "/") && endswith(from, to)
  }

  example {
    config  = { name = "a", ip_allocation_policy = { cluster_ipv4_cidr_block = "10.0.0.0/16" } }
    none    = [{ ip_allocation_policy = { cluster_ipv4_cidr_block = "/16" } }]
    replace = [{ ip_allocation_policy = { cluster_ipv4_cidr_block = "/17" } }]
  }
}

rule "records that differ in case, quotes or the spelling of an address" {
  types    = ["google_dns_record_set"]
  releases = ">= 5"

  field {
    paths = ["rrdatas"]
    same = length(from) == length(to) && (
      new.type == "AAAA" ? try(toset([for record in from : cidrhost("${record}/128", 0)]) == toset([for record in to : cidrhost("${record}/128", 0)]), false) :
      new.type == "TXT" ? toset([for record in from : lower(trim(record, "\""))]) == toset([for record in to : lower(trim(record, "\""))]) :
      contains(["MX", "DS"], new.type) && toset([for record in from : lower(record)]) == toset([for record in to : lower(record)])
    )
  }

  example {
    config = { name = "a.", managed_zone = "z", type = "AAAA", rrdatas = ["2001:db8::1"] }
    none   = [{ rrdatas = ["2001:0DB8:0:0:0:0:0:1"] }]
    update = [{ rrdatas = ["2001:db8::2"] }]
  }

  example {
    config = { name = "a.", managed_zone = "z", type = "TXT", rrdatas = ["\"token\""] }
    none   = [{ rrdatas = ["Token"] }]
    update = [{ rrdatas = ["other"] }, { rrdatas = ["token", "other"] }]
  }

  example {
    config = { name = "a.", managed_zone = "z", type = "MX", rrdatas = ["1 aspmx.example.com.", "5 alt.example.com."] }
    none   = [{ rrdatas = ["5 ALT.EXAMPLE.COM.", "1 ASPMX.EXAMPLE.COM."] }]
    update = [{ rrdatas = ["2 aspmx.example.com.", "5 alt.example.com."] }]
  }

  example {
    config = { name = "a.", managed_zone = "z", type = "CNAME", rrdatas = ["b.example.com."] }
    update = [{ rrdatas = ["B.example.com."] }]
  }
}

rule "a backend's group by its link or its path" {
  types    = ["google_compute_backend_service", "google_compute_region_backend_service"]
  releases = ">= 5"

  field {
    paths = ["backend.group"]
    same  = equivalent("link", from, to)
  }

  example {
    config = { name = "a", backend = [{ group = "https://www.googleapis.com/compute/v1/projects/p/zones/z/instanceGroups/a" }] }
    none   = [{ backend = [{ group = "projects/p/zones/z/instanceGroups/a" }] }]
    update = [{ backend = [{ group = "projects/p/zones/z/instanceGroups/b" }] }]
  }
}

rule "a job's address with or without its last slash" {
  types    = ["google_cloud_scheduler_job"]
  releases = ">= 5"

  field {
    paths = ["http_target.uri"]
    same  = trimsuffix(from, "/") == trimsuffix(to, "/")
  }

  example {
    config = { name = "a", http_target = { uri = "https://example.com/" } }
    none   = [{ http_target = { uri = "https://example.com" } }]
    update = [{ http_target = { uri = "https://example.com/a" } }]
  }
}

rule "the case of an address that may read a dataset" {
  types    = ["google_bigquery_dataset"]
  releases = ">= 7"

  field {
    paths = ["access.user_by_email", "access.group_by_email"]
    same  = lower(from) == lower(to)
  }

  example {
    config = { dataset_id = "a", access = [{ role = "READER", user_by_email = "a@example.com" }] }
    none   = [{ access = [{ role = "READER", user_by_email = "A@example.com" }] }]
    update = [{ access = [{ role = "READER", user_by_email = "b@example.com" }] }]
  }

  example {
    config = { dataset_id = "a", access = [{ role = "READER", group_by_email = "a@example.com" }] }
    none   = [{ access = [{ role = "READER", group_by_email = "A@example.com" }] }]
  }
}
