package view_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/plan/planfile"
	"github.com/planlens/planlens/engine/internal/view"
	"github.com/planlens/planlens/engine/internal/view/markdown"
)

func wantHidden(t *testing.T, what, text string) {
	t.Helper()
	if at := strings.Index(strings.ToLower(text), "qz"); at >= 0 {
		t.Errorf("%s shows a secret:\n%s", what, text[max(0, at-400):min(len(text), at+200)])
	}
}

// viewsOfAChange applies one set of files, and shows the plan for another in each way that it can be read.
func viewsOfAChange(t *testing.T, old, current sources) map[string]string {
	t.Helper()
	stored := old.applied(t)
	result := current.with(stored).preview(t)
	planJSON, err := result.JSON()
	if err != nil {
		t.Fatal(err)
	}
	opened, _ := planfile.Open(limits.Bounds{}, "plan.json", planJSON)
	state, _ := planfile.Open(limits.Bounds{}, "terraform.tfstate", []byte(stored["terraform.tfstate"]))
	return map[string]string{
		"create": everything(t, old.view(t)), "change": everything(t, view.OfPlan(result.Plan, view.Options{})),
		"unchanged": everything(t, old.with(stored).view(t)), "destroy": everything(t, sources{"main.tf": ""}.with(stored).view(t)),
		"plan JSON": everything(t, view.OfPlan(opened.Plan, view.Options{})), "state": everything(t, view.OfState(state.State, view.Options{})),
	}
}

func TestKeysAndShortSecretsStayHiddenPastACopy(t *testing.T) {
	for _, expr := range []string{
		`OUT`, `merge(OUT, { public = "x" })`, `keys(OUT)`, `values(OUT)`, `jsonencode(OUT)`, `base64encode(jsonencode(OUT))`,
		`{ for key, value in OUT : upper(key) => "constant" }`, `join(",", [for key, value in OUT : "${key}=${value}"])`,
	} {
		configuration := strings.ReplaceAll(`
variable "accounts" { sensitive = true }
variable "port" {}
resource "terraform_data" "copy" { input = var.accounts }
resource "terraform_data" "updated" { input = [`+expr+`, var.port] }
resource "null_resource" "replaced" { triggers = merge(OUT, { port = var.port }) }
output "result" { value = `+expr+` }`, "OUT", "terraform_data.copy.output")
		with := func(values string) sources { return sources{"main.tf": configuration, "terraform.tfvars": values} }
		old := with("port = 80\naccounts = { qzkey = \"qz1\", qzlongerkey = \"qzab\" }")
		for _, current := range []string{`{ qzkey = "qz1", qzlongerkey = "qzab" }`, `{ qznew = "qz2" }`} {
			for name, text := range viewsOfAChange(t, old, with("port = 81\naccounts = "+current)) {
				wantHidden(t, expr+", "+name, text)
			}
		}
	}
}

func TestNumbersAndMessagesMadeFromACopyStayHidden(t *testing.T) {
	with := func(port int) sources {
		return sources{"terraform.tfvars": fmt.Sprint("port = ", port), "main.tf": `
variable "port" {}
resource "terraform_data" "copy" { input = sensitive({ pin = 47000, word = "zq" }) }
resource "terraform_data" "it" {
  input = { pin = terraform_data.copy.output.pin + var.port, port = var.port }
  lifecycle {
    postcondition {
      condition     = var.port < 82
      error_message = "It is ${self.input.pin}."
    }
  }
}
check "port" {
  assert {
    condition     = var.port == 80
    error_message = "The word is ${strrev(terraform_data.copy.output.word)}."
  }
}
output "it" { value = terraform_data.it.output }`}
	}
	stored := with(80).applied(t)
	text := everything(t, with(81).with(stored).view(t)) + reported(t, with(82).with(stored), view.Options{})
	if wantIn(t, text, "80 -> 81", "check.port", "postcondition failed"); strings.Contains(text, "4708") || strings.Contains(text, "qz") {
		t.Errorf("a secret shows in\n%s", text)
	}
}

func TestNoDigestOfASecretShows(t *testing.T) {
	digest := regexp.MustCompile(`[0-9a-f]{32}|[A-Za-z0-9+/]{43}=`)
	for _, content := range []string{`content = var.secret`, `content = "pw=${data.template_file.t.rendered}"`, `content_base64 = base64encode(var.secret)`} {
		for _, secret := range []string{"qzj", "qzlongsecret"} {
			configuration := sources{"main.tf": `
variable "secret" { sensitive = true }
data "template_file" "t" {
  template = "$${value}"
  vars     = { value = var.secret }
}
data "archive_file" "a" {
  type                    = "zip"
  output_path             = "a.zip"
  source_content_filename = "secret"
  source_content          = data.template_file.t.rendered
}
resource "local_file" "f" {
  filename = "f"
  ` + content + `
}
output "digests" { value = [local_file.f.content_base64sha256, local_file.f.id, data.archive_file.a.output_base64sha256] }`}
			for name, text := range viewsOfAChange(t, configuration.with(sources{"terraform.tfvars": fmt.Sprintf("secret = %q", secret)}), configuration.with(sources{"terraform.tfvars": `secret = "qzother"`})) {
				if at := digest.FindStringIndex(text); at != nil {
					t.Errorf("%s, %s, %s shows a digest:\n%s", content, secret, name, text[max(0, at[0]-200):at[1]])
				}
			}
		}
	}
	public := sources{"main.tf": "resource \"local_file\" \"f\" {\nfilename = \"f\"\ncontent = \"public\"\n}"}
	sum := sha256.Sum256([]byte("public"))
	wantIn(t, everything(t, public.with(public.applied(t)).view(t)), base64.StdEncoding.EncodeToString(sum[:]))
}

func TestAnotherRootsSensitiveOutputsAreMasked(t *testing.T) {
	with := func(long, short string) sources {
		return sources{"main.tf": `
data "terraform_remote_state" "other" {
  backend = "local"
  config  = { path = "other.json" }
}
locals { outputs = data.terraform_remote_state.other.outputs }
resource "terraform_data" "it" {
  input            = local.outputs
  triggers_replace = ["in ${local.outputs.network}: ${local.outputs.long}", "x${local.outputs.short}x", strrev(strrev(local.outputs.long))]
}
output "users" { value = local.outputs.users }`,
			"other.json": fmt.Sprintf(`{"version": 4, "outputs": {
  "network": {"type": "string", "value": "vpc-public"},
  "long": {"type": "string", "value": %q, "sensitive": true},
  "short": {"type": "string", "value": %q, "sensitive": true},
  "users": {"type": ["map", "string"], "value": {"qzuser": "qzrole"}, "sensitive": true}}}`, long, short)}
	}
	old := with("qzoldsecret", "qz1")
	for _, current := range []sources{old, old.with(old.applied(t)), with("qznewsecret", "qz2").with(old.applied(t))} {
		text := everything(t, current.view(t))
		wantHidden(t, "the plan", text)
		wantIn(t, text, "vpc-public")
	}
	// OpenTofu returns the outputs unmarked, and plan JSON must agree with it.
	if planJSON, _ := old.preview(t).JSON(); !strings.Contains(string(planJSON), `"after_sensitive":false`) || !strings.Contains(string(planJSON), "qzoldsecret") {
		t.Errorf("the outputs are marked in\n%s", planJSON)
	}
}

func reported(t *testing.T, f sources, options view.Options) string {
	t.Helper()
	diagnostics := f.run().Report(options)
	if len(diagnostics) == 0 {
		t.Fatalf("nothing is wrong with %v", f)
	}
	encoded, err := json.Marshal(diagnostics)
	if err != nil {
		t.Fatal(err)
	}
	return markdown.Diagnostics(diagnostics) + string(encoded)
}

func TestAPlantedSecretIsInNoError(t *testing.T) {
	faults := []string{
		`output "o" { value = tonumber(local.sent) }`,
		`output "o" { value = cidrhost(local.sent, 1) }`,
		`output "o" { value = file("absent/${substr(local.sent, 0, 60)}") }`,
		`output "o" { value = { a = 1 }[local.sent] + local.sent }`,
		"check \"c\" {\nassert {\ncondition = local.sent == \"\"\nerror_message = \"It is ${local.sent}.\"\n}\n}\n" + `output "o" { value = local.sent + 1 }`,
	}
	seen := 0
	for seed := range uint64(150) {
		c := courier{Rand: rand.New(rand.NewPCG(seed, 3)), opaque: true}
		configuration, secret := c.files(), []string{"qzoldpassw", "qzjx"}[c.IntN(2)]
		configuration = configuration.with(variables(secret, 80))
		configuration = configuration.with(configuration.applied(t)).with(sources{"fault.tf": faults[c.IntN(len(faults))]})
		if text := reported(t, configuration, view.Options{}); reveals(text, secret, 4) {
			t.Fatalf("seed %d: %s shows in\n%s\n%s", seed, secret, configuration["main.tf"], text)
		}
		if reveals(reported(t, configuration, view.Options{ShowSensitive: true}), secret, 4) {
			seen++
		}
		// With no values, not even one that nothing calls sensitive shows.
		configuration["main.tf"] = strings.Replace(configuration["main.tf"], "sensitive = true", "", 1)
		configuration["fault.tf"] += "\n" + `output "sum" { value = var.secret + 1 }`
		if text := reported(t, configuration, view.Options{NoValues: true, ShowSensitive: true}); reveals(text, secret, 4) {
			t.Fatalf("seed %d: %s shows with no values in\n%s", seed, secret, text)
		}
	}
	if seen < 75 {
		t.Errorf("the search found the secret in only %d of 150 unmasked errors", seen)
	}
}

func TestAnExcerptOfAVariableFileShowsNoValue(t *testing.T) {
	for name, texts := range map[string][]string{
		"terraform.tfvars": {
			`value = 'qzsecret'`, `value = qzsecret`, "value = `qzsecret`", `value = “qzsecret”`, `value = "qz"secret"qz"`, `value = "qzsecret`,
			`value = "qz\qzsecret"`, `value = "a%{qzsecret}"`, `value = "a${qzsecret}"`, `value = qz(secret)`, `value "qzsecret"`, `value: qzsecret`,
			"value = <<EOT\nqzline = qzsecret\n", "value = <EOT\nqzline = qzsecret\nEOT\n", "value = <<EOT\n${qzsecret}\nqzline\nEOT\n",
			"value = \"qzfirst\nqzsecond = qzthird\"\n", "value = 1\nqzbase64line=\n", "value = 1\nqzblock {\n}\n", `value = { qzkey = 'x' }`,
			`value = [12, qz] # qzcomment`, `value = "qzsecret": 1`, "valeu = <<EOT\nqzsecret\nEOT\n", "valeu = { qzkey = \"qz\" } # qz\n", `{"value": "qzsecret"}`,
		},
		"terraform.tfvars.json": {
			`{"value": 'qzsecret'}`, `{"value": qzsecret}`, `{"value": "qz"secret"}`, `{"value": "qzsecret}`, `{"value": {"qzkey": qz}}`,
			`{"value": "qz\qz"}`, `{"value" "qzsecret"}`, `["qzsecret"]`, `value = "qzsecret"`, `{"valeu": {"qzkey": "qz"}}`, "{\n\"value\": \"a\n\"qzkey\": 1}",
		},
	} {
		for _, text := range texts {
			wantHidden(t, text, reported(t, sources{"main.tf": `variable "value" { default = 1 }`, name: text}, view.Options{}))
		}
	}
	for name, text := range map[string]string{"terraform.tfvars": `value = 'x'`, "terraform.tfvars.json": `{"value": x}`} {
		shown := reported(t, sources{"main.tf": `variable "value" {}`, name: text}, view.Options{})
		if !strings.Contains(shown, "1: value = …") && !strings.Contains(shown, `1: …"value": …`) {
			t.Errorf("the variable is not named in\n%s", shown)
		}
	}
}

func TestAnErrorHidesWhatItReadsOfASecret(t *testing.T) {
	for _, configuration := range []string{
		`variable "it" {` + "\nsensitive = true\ntype = map(number)\n}",
		`variable "it" { sensitive = true }` + "\n" + `locals { all = [for key, value in var.it : tonumber(upper(key)) + value] }`,
		`variable "it" {}` + "\nlocals {\ndb_password = values(var.it)[0]\nsum = local.db_password + 1\n}",
	} {
		wantHidden(t, configuration, reported(t, sources{"main.tf": configuration, "terraform.tfvars": `it = { qzk = "qzv" }`}, view.Options{}))
	}
}

func TestWithNoValuesAPluginsOwnWordsAreLeftOut(t *testing.T) {
	diags := diag.AtArgument(diag.Error(diag.Nowhere, "expected one of [a b], got qzvalue", "qzdetail"), nil)
	text := markdown.Diagnostics(view.Diagnostics(diags, nil, view.Options{NoValues: true}))
	wantHidden(t, "the error", text)
	wantIn(t, text, "The provider reports a problem")
}

// The page holds its files in memory, where a folder exists only if a file is in it.
func TestAFileLeftOutOfABundleIsListedAndNotRead(t *testing.T) {
	bundled := sources{"planlens.left-out.json": `{"version": 1, "files": ["keys/a.pem"]}`, "main.tf": `output "o" { value = fileset(".", "**") }`}
	text := planText(t, bundled.view(t))
	if wantIn(t, text, `"keys/a.pem"`); strings.Contains(text, "left-out") {
		t.Errorf("the list is among the files in\n%s", text)
	}
	bundled["main.tf"] = `output "o" { value = try(file("keys/a.pem"), "") }`
	wantIn(t, reported(t, bundled, view.Options{}), "left out of this bundle", "This link or bundle is not whole")
}
