rule "storage that has scaled itself" {
  types = ["aws_db_instance"]

  field {
    paths   = ["allocated_storage"]
    same    = to < from && to < new.max_allocated_storage
    replace = false
  }

  field {
    paths   = ["max_allocated_storage"]
    same    = state.max_allocated_storage == 0 && to == new.allocated_storage
    replace = false
  }

  example {
    config = { engine = "postgres", allocated_storage = 100, max_allocated_storage = 500 }
    none   = [{ allocated_storage = 80 }]
    update = [{ allocated_storage = 200 }, { max_allocated_storage = 100 }, { max_allocated_storage = null }]
  }

  example {
    config = { engine = "postgres", allocated_storage = 100 }
    state  = { max_allocated_storage = 0 }
    none   = [{ max_allocated_storage = 100 }]
    update = [{ allocated_storage = 80 }, { max_allocated_storage = 200 }]
  }
}

rule "a replica's source by name or ARN" {
  types    = ["aws_db_instance"]
  releases = ">= 5"

  field {
    paths = ["replicate_source_db"]
    same  = startswith(from, "arn:") != startswith(to, "arn:") && regex("[^:]*$", from) == regex("[^:]*$", to)
  }

  example {
    config = { replicate_source_db = "a" }
    none   = [{ replicate_source_db = "arn:aws:rds:us-east-1:123456789012:db:a" }]
    update = [{ replicate_source_db = "arn:aws:rds:us-east-1:123456789012:db:b" }, { replicate_source_db = null }]
  }
}

rule "only Aurora changes its storage type" {
  types = ["aws_rds_cluster"]

  field {
    paths   = ["storage_type"]
    replace = !startswith(new.engine, "aurora")
  }

  example {
    config  = { engine = "mysql", storage_type = "io1" }
    replace = [{ storage_type = "gp3" }]
  }

  example {
    config = { engine = "aurora-postgresql" }
    update = [{ storage_type = "aurora-iopt1" }]
  }
}

rule "Aurora's standard storage has two names" {
  types    = ["aws_rds_cluster"]
  releases = ">= 5"

  field {
    paths = ["storage_type"]
    same  = from == "" && to == "aurora"
  }

  example {
    config = { engine = "aurora-postgresql" }
    none   = [{ storage_type = "aurora" }]
  }

  example {
    config = { engine = "aurora-postgresql", storage_type = "aurora-iopt1" }
    update = [{ storage_type = "aurora" }]
    none   = [{ storage_type = null }]
  }
}

rule "standard storage is stored as none" {
  types    = ["aws_docdb_cluster", "aws_neptune_cluster"]
  releases = ">= 5"

  field {
    paths   = ["storage_type"]
    same    = from == "" && to == "standard"
    replace = false
  }

  example {
    none   = [{ storage_type = "standard" }]
    update = [{ storage_type = "iopt1" }]
  }
}

rule "DocumentDB stays serverless" {
  types    = ["aws_docdb_cluster"]
  releases = ">= 6"

  field {
    paths   = ["serverless_v2_scaling_configuration"]
    replace = length(to) == 0
  }

  example {
    config  = { serverless_v2_scaling_configuration = { min_capacity = 1, max_capacity = 4 } }
    replace = [{ serverless_v2_scaling_configuration = null }]
    update  = [{ serverless_v2_scaling_configuration = { max_capacity = 2 } }]
  }
}

rule "a Keyspaces table cannot lose a column" {
  types = ["aws_keyspaces_table"]

  # The plugin SDK drops the replacement while their number is the same, so a column that is renamed is planned as an update.
  field {
    paths   = ["schema_definition.column"]
    replace = length(to) != length(from) && length(setsubtract(from, to)) > 0
  }

  example {
    config = { schema_definition = { column = [{ name = "a", type = "text" }, { name = "b", type = "text" }] } }
    replace = [
      { schema_definition = { column = [{ name = "a", type = "text" }] } },
      { schema_definition = { column = [{ name = "a", type = "text" }, { name = "c", type = "text" }, { name = "d", type = "text" }] } },
    ]
    update = [
      { schema_definition = { column = [{ name = "a", type = "text" }, { name = "c", type = "text" }] } },
      { schema_definition = { column = [{ name = "a", type = "text" }, { name = "b", type = "int" }] } },
      { schema_definition = { column = [{ name = "a", type = "text" }, { name = "b", type = "text" }, { name = "c", type = "int" }] } },
    ]
  }
}

rule "a Keyspaces table keeps its client-side timestamps" {
  types    = ["aws_keyspaces_table"]
  releases = ">= 5"

  field {
    paths   = ["client_side_timestamps"]
    replace = length(to) == 0
  }

  example {
    config  = { client_side_timestamps = { status = "ENABLED" } }
    replace = [{ client_side_timestamps = null }]
  }

  example {
    update = [{ client_side_timestamps = { status = "ENABLED" } }]
  }
}

rule "InfluxDB keeps a parameter group" {
  types    = ["aws_timestreaminfluxdb_db_instance"]
  releases = ">= 5"

  field {
    paths   = ["db_parameter_group_identifier"]
    replace = to == ""
  }

  example {
    config  = { name = "abc", db_parameter_group_identifier = "abc" }
    state   = { deployment_type = "SINGLE_AZ", db_storage_type = "InfluxIOIncludedT1", network_type = "IPV4" }
    replace = [{ db_parameter_group_identifier = null }]
    update  = [{ db_parameter_group_identifier = "def" }]
  }
}

rule "an InfluxDB cluster keeps a parameter group" {
  types    = ["aws_timestreaminfluxdb_db_cluster"]
  releases = ">= 6"

  field {
    paths   = ["db_parameter_group_identifier"]
    replace = to == ""
  }

  example {
    unverifiable = "The provider asks its API for the parameter group."
    config       = { name = "abc", db_parameter_group_identifier = "abc" }
    replace      = [{ db_parameter_group_identifier = null }]
    update       = [{ db_parameter_group_identifier = "def" }]
  }
}

rule "a cluster's empty engine mode" {
  types    = ["aws_rds_cluster"]
  releases = ">= 5"

  field {
    paths = ["engine_mode"]
    same  = from == "provisioned" && to == ""
  }

  example {
    none    = [{ engine_mode = "" }]
    replace = [{ engine_mode = "serverless" }]
  }
}

rule "a parameter's name in any case" {
  types = ["aws_db_parameter_group", "aws_rds_cluster_parameter_group"]

  field {
    paths = ["parameter.name"]
    same  = lower(from) == lower(to)
  }

  example {
    config = { parameter = { name = "datestyle", value = "a" } }
    none   = [{ parameter = { name = "DateStyle" } }]
    update = [{ parameter = { name = "timezone" } }]
  }
}

rule "a cluster keeps its serverless capacity when the block is left out" {
  types    = ["aws_rds_cluster"]
  releases = ">= 5"

  field {
    paths = ["serverlessv2_scaling_configuration"]
    same  = length(to) == 0
  }

  example {
    config = { engine = "aurora-postgresql", serverlessv2_scaling_configuration = [{ min_capacity = 1, max_capacity = 8 }] }
    none   = [{ serverlessv2_scaling_configuration = null }]
    update = [{ serverlessv2_scaling_configuration = { max_capacity = 4 } }]
  }
}
