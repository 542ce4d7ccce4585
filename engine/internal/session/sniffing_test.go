package session

import (
	"archive/zip"
	"bytes"
	"slices"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func zipWith(t *testing.T, name string) string {
	t.Helper()
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	if _, err := writer.Create(name); err != nil || writer.Close() != nil {
		t.Fatal("cannot write a zip")
	}
	return out.String()
}

func TestWhatAStateHoldsIsToldInAnyForm(t *testing.T) {
	const state = `{"version": 4, "serial": 1, "lineage": "x", "outputs": {}}`
	const outputs = "{\n  \"password\": {\n    \"sensitive\": true,\n    \"type\": \"string\",\n    \"value\": \"x\"\n  }\n}"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(outputs)
	for content, want := range map[string]FileKind{
		state:                          StateFile,
		"$ tofu state pull\n" + state:  ValuesFile,
		state[1:]:                      ValuesFile,
		outputs:                        ValuesFile,
		wide:                           ValuesFile,
		"locals {}\n" + outputs:        ValuesFile,
		zipWith(t, "old/prod.tfstate"): ValuesFile,
		zipWith(t, "index.js"):         "",

		`{"vpc": {"value": "vpc-1", "type": "string"}}`:                                               ValuesFile,
		`{"schema_version": 0, "attributes": {"password": "x"}}`:                                      ValuesFile,
		`{"size": {"value": 1}}`:                                                                      "",
		`{"Version": "2012-10-17", "Statement": []}`:                                                  "",
		`{"variable": {"v": {"sensitive": true, "type": "string"}}, "output": {"o": {"value": "x"}}}`: "",
		`locals { serial = 1, lineage = 2 }`:                                                          "",
	} {
		if got := benchWith(map[string]string{"f": content}).Sniff(SniffParams{Files: []string{"f"}})["f"]; got != want {
			t.Errorf("%q is taken for %q, want %q", content, got, want)
		}
	}
}

func TestVariableFilesAndKeysAreToldByContent(t *testing.T) {
	found := benchWith(map[string]string{
		"live/main.tf":   "variable \"name\" {}\nvariable \"password\" {}",
		"live/notes.txt": "\ufeff# for prod\r\npassword = \"x\"\r\nother = 1\r\n",
		"values.old":     `{"password": "x"}`,
		"package.json":   `{"name": "a", "version": "1", "main": "a.js"}`,
		"app.toml.tftpl": `name = "${name}"`,
		"boot.sh":        "#!/bin/sh\nname=1\necho $name\n",
		"other.conf":     `port = 1`,
		"deploy":         "-----BEGIN OPENSSH PRIVATE KEY-----",
		"/before/.env":   "",
	}).Screen(None{})
	if !slices.Equal(found.Variables, []string{"live/notes.txt", "values.old"}) || !slices.Equal(found.Credentials, []string{"deploy"}) {
		t.Errorf("found %+v", found)
	}
}
