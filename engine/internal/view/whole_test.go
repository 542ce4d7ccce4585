package view_test

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestTemplatesShareOnlyTheVariablesThatReadAlike(t *testing.T) {
	cases := []struct {
		name, given string
		want        []string
		isShared    bool
	}{
		{"one known value", `local.known`, []string{`\"x\"`, `\"x\"`}, true},
		{"equal values that are made for each", `{ a = substr("x${count.index}", 0, 1) }`, []string{`\"x\"`, `\"x\"`}, true},
		{"one value with a hole", `local.pending`, []string{"terraform_data.a[0].id", "terraform_data.a[0].id"}, true},
		{"unknowns of two objects", `{ a = terraform_data.a[count.index].id }`, []string{"terraform_data.a[0].id", "terraform_data.a[1].id"}, false},
		{"a value that is secret in the second", `[local.known, { a = sensitive("x") }][count.index]`, []string{`\"x\"`, ""}, false},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			whole := sources{"t.tftpl": "${given.a}", "main.tf": `
resource "terraform_data" "a" { count = 2 }
locals {
  known   = { a = "x" }
  pending = { a = terraform_data.a[0].id }
}
resource "terraform_data" "b" {
  count = 2
  input = templatefile("t.tftpl", { given = ` + c.given + ` })
}`}.view(t).Whole()
			if len(whole.Templates) != 2 || (len(whole.Variables) == 1) != c.isShared {
				t.Fatalf("got %d templates and %d variables", len(whole.Templates), len(whole.Variables))
			}
			for i, want := range c.want {
				var got []byte
				for _, position := range whole.Templates[i].Variables {
					got, _ = json.Marshal(whole.Variables[position])
				}
				if !strings.Contains(string(got), want) || (want == "" && strings.Contains(string(got), `\"x\"`)) {
					t.Errorf("instance %d: want %s, got %s", i, want, got)
				}
			}
		})
	}
}
