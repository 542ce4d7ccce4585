package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/planlens/planlens/engine"
)

func ExamplePreview() {
	files := fstest.MapFS{"main.tf": {Data: []byte(`
		variable "size" { type = number }
		resource "terraform_data" "web" { count = var.size }
	`)}}
	result, err := engine.Preview(context.Background(), engine.Options{Files: files, Vars: map[string]string{"size": "2"}})
	if err != nil {
		log.Fatal(err)
	}

	var plan struct {
		ResourceChanges []struct {
			Address string
			Change  struct{ Actions []string }
		} `json:"resource_changes"`
	}
	if err := json.Unmarshal(result.Plan, &plan); err != nil {
		log.Fatal(err)
	}
	for _, change := range plan.ResourceChanges {
		fmt.Println(change.Address, change.Change.Actions)
	}
	// Output:
	// terraform_data.web[0] [create]
	// terraform_data.web[1] [create]
}

func ExampleSession() {
	var session engine.Session
	for _, source := range []string{`output "name" { value = var.name }`, `output "name" { value = "web" }`} {
		result, err := session.Preview(context.Background(), engine.Options{Files: fstest.MapFS{"main.tf": {Data: []byte(source)}}})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("planned:", result.Plan != nil)
		for _, diagnostic := range result.Diagnostics {
			fmt.Printf("%s:%d: %s\n", diagnostic.Filename, diagnostic.Line, diagnostic.Summary)
		}
	}
	// Output:
	// planned: false
	// main.tf:1: Reference to undeclared input variable
	// planned: true
}
