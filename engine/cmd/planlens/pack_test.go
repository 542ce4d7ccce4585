package main

import (
	"strings"
	"testing"

	"github.com/planlens/planlens/engine/internal/native/plugin/faulty"
)

func TestAPackTellsUpdateFromReplace(t *testing.T) {
	t.Parallel()
	provider := faulty.Install(t, 6)
	p := newProject(t, `
variable "text" { default = "a" }
resource "faulty_thing" "renamed" { name = var.text }
resource "faulty_thing" "steady" { name = "steady" }
resource "faulty_thing" "updated" {
  name  = "updated"
  value = var.text
}`)
	says := func(output string, wanted ...string) {
		t.Helper()
		for _, text := range wanted {
			if !strings.Contains(output, text) {
				t.Errorf("%q is not in:\n%s", text, output)
			}
		}
	}
	p.run("planlens apply -auto-approve -plugin-dir=" + provider.Folder)
	says(p.run("planlens preview -var text=b"), "2 to update or replace")

	// Not every system that runs tests allows a namespace. The sandbox's own test covers that.
	says(p.run("planlens pack -shared-network", provider.Binary), "[2/2] faulty_thing: learned", "Wrote faulty-1.0.0.pack")
	says(p.run("planlens preview -var text=b -pack=faulty-1.0.0.pack"),
		"faulty_thing.renamed must be replaced", "predicted from faulty 1.0.0", "Plan: 1 to add, 1 to change, 1 to destroy.")

	p.write("terraform-provider-text_v1.0.0", "not a program")
	for words, want := range map[string]string{
		"preview -pack=main.tf": "is not a pack",
		"pack main.tf":          "terraform-provider-TYPE_vVERSION",
		"pack .":                "is a folder",
		"pack -shared-network terraform-provider-text_v1.0.0":                     "could not be run as a provider",
		"pack -out=absent/a.pack terraform-provider-text_v1.0.0":                  "cannot be written",
		"pack -out=terraform-provider-text_v1.0.0 terraform-provider-text_v1.0.0": "the provider itself",
	} {
		says(strings.Join(strings.Fields(p.start("planlens "+words).ends(1)), " "), want)
	}
}
