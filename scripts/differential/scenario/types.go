package scenario

// resourceType says how to write and read a resource.
type resourceType struct {
	name string
	// body has a verb for each of two string expressions, and one for a name that no other instance has.
	body string
	// readings turn a reference to an instance into a string.
	readings []string
	// ignorable are entries for ignore_changes.
	ignorable []string
	// secret is true if the provider marks a reading as sensitive.
	secret bool
	// importID is empty if the type cannot be imported.
	importID string
}

var plainData = &resourceType{
	name: "terraform_data", body: "input = %[1]s",
	readings: []string{"%s.id", "%s.input", "jsonencode(%s.output)"}, ignorable: []string{"input"}, importID: "imported",
}

var nullResource = &resourceType{
	name: "null_resource", body: "triggers = { a = %[1]s, b = %[2]s }",
	readings: []string{"%s.id", `%s.triggers["a"]`}, ignorable: []string{"triggers", `triggers["b"]`},
}

var managedTypes = []*resourceType{
	plainData, plainData, nullResource, nullResource,
	{
		name: "terraform_data", body: "input = { a = %[1]s, list = [1, true] }\ntriggers_replace = [%[2]s]",
		readings:  []string{"%s.id", "%s.input.a", "%s.output.a"},
		ignorable: []string{"input", "input.a", "triggers_replace"},
	},
	{
		name: "terraform_data", body: "input = toset([%[1]s, \"x\"])\ntriggers_replace = %[2]s",
		readings: []string{"%s.id", "%s.triggers_replace", `join("+", %s.output)`}, ignorable: []string{"triggers_replace"},
	},
	{
		name: "random_id", body: "byte_length = 4\nkeepers = { a = %[1]s }",
		readings: []string{"%s.hex", "%s.keepers.a"}, ignorable: []string{"keepers"},
	},
	{
		name: "random_integer", body: "min = 1\nmax = 9\nseed = \"${%[1]s}.\"",
		readings: []string{"tostring(%s.result)"}, ignorable: []string{"seed"}, importID: "5,1,9",
	},
	{
		name: "random_password", body: "length = 8\nspecial = false\nkeepers = { a = %[1]s }",
		readings: []string{"%s.result"}, ignorable: []string{"keepers"}, secret: true,
	},
	{
		name: "local_file", body: "filename = \"${path.root}/out/%[3]s\"\ncontent = \"${%[1]s}.\"",
		readings: []string{"%s.content", "%s.content_md5", "%s.filename"}, ignorable: []string{"content"},
	},
}

var dataTypes = []*resourceType{
	{
		name: "template_file", body: "template = \"$${a}/$${upper(b)}\"\nvars = { a = %[1]s, b = %[2]s }",
		readings: []string{"%s.rendered", "%s.vars.a"},
	},
	{
		name: "cloudinit_config", body: "gzip = false\nbase64_encode = false\npart {\ncontent = %[1]s\n}",
		readings: []string{"md5(%s.rendered)", "%s.part[0].content"},
	},
}
