rule "a closed Private Service Connect endpoint" {
  types    = ["google_compute_forwarding_rule"]
  releases = ">= 5.2"

  field {
    paths   = ["recreate_closed_psc"]
    replace = to && old.psc_connection_status == "CLOSED" && strcontains(new.target, "/serviceAttachments/") ? unknown : false
  }

  field {
    paths    = ["target"]
    releases = "< 7.33"
    replace  = old.psc_connection_status == "CLOSED" && new.recreate_closed_psc ? unknown : false
  }

  field {
    paths    = ["target"]
    releases = ">= 7.33"
    replace  = strcontains(from, "/serviceAttachments/") && strcontains(to, "/serviceAttachments/")
  }

  example {
    config = { name = "a", target = "projects/p/regions/r/serviceAttachments/a" }
    update = [{ recreate_closed_psc = true }, { target = "projects/p/regions/r/targetPools/a" }]
  }

  example {
    config    = { name = "a", target = "projects/p/regions/r/serviceAttachments/a" }
    state     = { psc_connection_status = "CLOSED" }
    undecided = [{ recreate_closed_psc = true }]
  }

  example {
    releases = ">= 7.33"
    config   = { name = "a", target = "projects/p/regions/r/serviceAttachments/a" }
    replace  = [{ target = "projects/p/regions/r/serviceAttachments/b" }]
  }
}

# It shares the code of a regional one, but lacks the argument that turns it on.
rule "a global forwarding rule is never made again for a closed endpoint" {
  types    = ["google_compute_global_forwarding_rule"]
  releases = ">= 5.2, < 7"

  field {
    paths   = ["target"]
    replace = false
  }

  example {
    config = { name = "a", target = "projects/p/regions/r/serviceAttachments/a" }
    state  = { psc_connection_status = "CLOSED" }
    update = [{ target = "projects/p/regions/r/serviceAttachments/b" }]
  }
}

rule "global access to a managed internal balancer" {
  types    = ["google_compute_forwarding_rule"]
  releases = ">= 7.3"

  field {
    paths   = ["allow_global_access"]
    replace = new.load_balancing_scheme == "INTERNAL_MANAGED"
  }

  example {
    config  = { name = "a", load_balancing_scheme = "INTERNAL_MANAGED" }
    replace = [{ allow_global_access = true }]
  }

  example {
    config = { name = "a", load_balancing_scheme = "INTERNAL" }
    update = [{ allow_global_access = true }]
  }
}

rule "secondary ranges are removed only on request" {
  types    = ["google_compute_subnetwork"]
  releases = ">= 5.42"

  field {
    paths   = ["secondary_ip_range"]
    removes = new.send_secondary_ip_range_if_empty
  }

  field {
    paths   = ["secondary_ip_range"]
    replace = false
  }

  example {
    config = { name = "a", secondary_ip_range = { range_name = "a", ip_cidr_range = "10.1.0.0/16" } }
    none   = [{ secondary_ip_range = null }]
  }

  example {
    config = { name = "a", send_secondary_ip_range_if_empty = true, secondary_ip_range = { range_name = "a", ip_cidr_range = "10.1.0.0/16" } }
    update = [{ secondary_ip_range = null }]
  }
}

rule "a connector only grows" {
  types    = ["google_vpc_access_connector"]
  releases = ">= 6.34"

  field {
    paths   = ["min_instances", "max_instances"]
    replace = to < from
  }

  example {
    config  = { name = "a", min_instances = 3, max_instances = 6 }
    replace = [{ min_instances = 2 }, { max_instances = 5 }]
    update  = [{ min_instances = 4 }, { max_instances = 7 }]
  }
}

# The provider tells a firewall's blocks apart by a hash that overlooks both.
rule "a protocol's case and the order of ports mean nothing in a firewall" {
  types = ["google_compute_firewall"]

  field {
    paths = ["allow", "deny"]
    same = (
      toset([for block in from : "${lower(block.protocol)} ${join(",", sort(block.ports))}"]) ==
      toset([for block in to : "${lower(block.protocol)} ${join(",", sort(block.ports))}"])
    )
  }

  example {
    config = { name = "a", network = "default", source_ranges = ["10.0.0.0/8"], allow = [{ protocol = "tcp", ports = ["80", "443"] }] }
    none   = [{ allow = [{ protocol = "TCP", ports = ["80", "443"] }] }, { allow = [{ protocol = "tcp", ports = ["443", "80"] }] }]
    update = [
      { allow = [{ protocol = "udp", ports = ["80", "443"] }] },
      { allow = [{ protocol = "tcp", ports = ["80"] }] },
      { allow = [{ protocol = "tcp" }] },
      { allow = [{ protocol = "tcp", ports = unknown }] },
    ]
  }
}
