package funcs

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/marks"
)

func testEnv() Env {
	given := fstest.MapFS{}
	for name, content := range map[string]string{
		"shared.txt":           "shared",
		"app/hello.txt":        "hello\r\n",
		"app/bom.txt":          "\ufeffhi ${a}",
		"app/utf16.txt":        "\xff\xfeh\x00i\x00",
		"app/latin1.txt":       "fine\ncaf\xe9\n",
		"app/tree/a.txt":       "",
		"app/tree/.hidden":     "",
		"app/tree/deep/b.txt":  "",
		"app/tree/deep/c.json": "",
		"app/t/greet.tpl":      "Hello, ${name}!",
		"app/t/list.tpl":       "${[name]}",
		"app/t/outer.tpl":      `<${templatefile("t/greet.tpl", { name = name })}>`,
		"app/t/host.tpl":       "one\n${cidrhost(name, 1)}",
		"app/t/broken.tpl":     "one\ntwo\n${name name}",
		"app/t/outside.tpl":    `${file("../../x")}`,
		"app/t/twice.tpl":      `${templatefile("t/twice.tpl", {})}${core::templatefile("t/twice.tpl", {})}`,
		"app/t/provider.tpl":   "${provider::terraform::encode_expr([1])}",
	} {
		given[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return Env{
		Folder:   files.New(given, files.Place{Root: "app", Dir: "/repo/app", Cwd: "/repo/app"}),
		PlanTime: time.Date(2030, 1, 31, 9, 0, 0, 0, time.UTC),
	}
}

func evaluate(t testing.TB, env Env, source string) (cty.Value, hcl.Diagnostics) {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(source), "main.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	table := Table(env)
	for name, fn := range TerraformProvider(limits.Bounds{}) {
		table["provider::terraform::"+name] = fn
	}
	return expr.Value(&hcl.EvalContext{Functions: table, Variables: map[string]cty.Value{
		"unknown":        cty.DynamicVal,
		"unknown_string": cty.UnknownVal(cty.String),
		"unknown_bool":   cty.UnknownVal(cty.Bool),
		"some_string":    cty.UnknownVal(cty.String).RefineNotNull(),
		"some_bool":      cty.UnknownVal(cty.Bool).RefineNotNull(),
		"some_number":    cty.UnknownVal(cty.Number).RefineNotNull(),
		"ephemeral":      cty.StringVal("token").Mark(marks.Ephemeral),
	}})
}

// Each line is a call, then "=>" and an expression with exactly the same type, value and marks.
const results = `
core::upper("a") => "A"
length("né👍") => 3
length({ a = 1, b = sensitive(2) }) => 2
length(sensitive([unknown])) => sensitive(1)
length(unknown) => some_number
element(["a", "b"], 3) => "b"
element(["a", sensitive("b")], -2) => "a"
element(["a"], sensitive(0)) => sensitive("a")
lookup({ a = 1, b = sensitive(2) }, "a") => 1
lookup({ a = 1 }, "b", null) => null
lookup(tomap({ a = "x" }), "b", 1) => "1"
lookup(sensitive({ a = 1 }), "b", 2) => sensitive(2)
lookup(tomap({ a = "x" }), unknown_string) => unknown_string
index(["a", "b"], "b") => 1
index([unknown_string, "b"], "b") => some_number
coalesce("", null, "a") => "a"
coalesce(1, "a") => "1"
coalesce("a", sensitive("b")) => sensitive("a")
coalesce(unknown_string, "a") => some_string
alltrue([]) => true
alltrue([true, null]) => false
alltrue([unknown_bool, false]) => some_bool
anytrue([unknown_bool, "true"]) => true
anytrue([unknown_bool, false]) => some_bool
distinct(["b", "a", "b"]) => tolist(["b", "a"])
distinct([0, -0]) => tolist([0])
matchkeys(["x", "y", "z"], [1, 2, 1], ["1"]) => tolist(["x", "z"])
one([]) => null
one(toset(["a", "a"])) => "a"
sum([1, "2", 0.5]) => 3.5
transpose({ b = ["1"], a = ["1", "2"] }) => tomap({ 1 = tolist(["a", "b"]), 2 = tolist(["a"]) })
tolist([1, "a"]) => tolist(["1", "a"])
tostring(sensitive(12)) => sensitive("12")
tostring(sensitive(some_string)) => unknown_string
convert([1], list(string)) => tolist(["1"])
nonsensitive(sensitive("a")) => "a"
convert({}, object({ a = optional(string, "x") })) => { a = "x" }
templatestring("$${convert(a, string)}", { a = 1 }) => "1"
nonsensitive("a") => "a"
issensitive([sensitive(1)]) => false
issensitive(sensitive(unknown)) => some_bool
ephemeralasnull({ a = ephemeral, b = sensitive(1) }) => { a = tostring(null), b = sensitive(1) }
upper(ephemeral) == "TOKEN" => ephemeral == "token"
try({}.a, [][0], 3) => 3
try([unknown_string], 3) => unknown
try(file("missing"), "none") => "none"
can({}.a) => false
can(unknown) => unknown_bool
[contains([null], null), contains(["a", 1], null), contains(toset(["a", null]), null), contains([], null)] => [true, false, true, false]
can(contains("a", null)) => false
contains([null], sensitive(null)) => sensitive(true)
merge(true ? null : { a = 1 }) => {}
cidrsubnets("fd00::/16", 48, 64) => tolist(["fd00::/64", "fd00:0:0:1::/80"])
can(cidrhost("fd00::/64", 18446744073709551616)) => false
yamldecode("a: &a {x: 1, w: 1}\nb: &b {x: 2, z: 2}\nc: {<<: [*a, *b], w: 3}").c.z => 2
assumeequal(sensitive(unknown_string), "a") => "a"
assumeequal(1, "1") => "1"
assumenotnull(unknown_string) != null => true
startswith(assumestringprefix(unknown_string, "arn:aws:"), "arn") => true
length(assumelistlength(assumenotnull(convert(unknown, list(string))), 2, 2)) => 2
assumesetlengthmin(sensitive(["a"]), 1) => sensitive(toset(["a"]))
[can(assumeequal("a", "b")), can(assumenotnull(tostring(null))), can(assumenotnull(null)), can(assumestringprefix("abc", "xy-"))] => [false, false, false, false]
[can(assumelistlengthmax([1, 2], 1)), can(assumemaplengthmin({ a = 1 }, 2)), can(assumesetlength([1], 0.5, 1))] => [false, false, false]
can(signum(0.5)) => false
replace("a.b", ".", "-") => "a-b"
replace("ab", "/(a)(b)/", "$2$1") => "ba"
replace("a/b", "/", "") => "ab"
startswith("web-${some_string}", "web") => true
startswith("web-${some_string}", "db") => false
startswith("web-${some_string}", "web-1") => some_bool
strcontains(some_string, "a") => unknown_bool
format("%5.1f|%%|%-3s|%[1]v", 1.5, "a") => "  1.5|%|a  |1.5"
indent(2, "a\nb") => "a\n  b"
[basename(""), dirname("a/b/")] => [".", "a/b"]
timecmp("2030-01-01T01:00:00+01:00", "2030-01-01T00:00:00Z") => 0
plantimestamp() => "2030-01-31T09:00:00Z"
[timestamp(), uuid(), bcrypt(sensitive("a"))] => [some_string, some_string, sensitive(some_string)]
cidrhost("10.1.2.3/24", -2) => "10.1.2.254"
cidrhost("fd00::/56", 34) => "fd00::22"
cidrhost("010.001.0.0/016", 1) => "10.1.0.1"
cidrnetmask("172.16.0.0/12") => "255.240.0.0"
cidrsubnet("10.1.2.0/24", 4, 15) => "10.1.2.240/28"
cidrsubnet("fd00:fd12:3456:7890::/56", 16, 162) => "fd00:fd12:3456:7800:a200::/72"
cidrsubnets("10.1.0.0/16", 4, 4, 8, 4) => tolist(["10.1.0.0/20", "10.1.16.0/20", "10.1.32.0/24", "10.1.48.0/20"])
[cidrcontains("10.0.0.0/16", "10.0.9.9"), cidrcontains("10.0.0.0/16", "10.0.0.0/8")] => [true, false]
base64gunzip(base64gzip("é")) => "é"
base64decode(sensitive("w6k=")) => sensitive("é")
textencodebase64("hé", "UTF-16LE") => "aADpAA=="
textdecodebase64("gqA=", "Shift_JIS") => "あ"
urlencode("a b&c") => "a+b%26c"
md5("hello") => "5d41402abc4b2a76b9719d911017c592"
uuidv5("dns", "www.example.com") => "2ed6657d-e927-568b-95e1-2665a8aea6a2"
uuidv5("{6BA7B810-9dad-11d1-80b4-00c04fd430c8}", "www.example.com") => "2ed6657d-e927-568b-95e1-2665a8aea6a2"
jsondecode(sensitive("{\"a\": [1, null]}")) => sensitive({ a = [1, null] })
yamldecode("a: &x [1]\nb: *x") => { a = [1], b = [1] }
file("hello.txt") => "hello\r\n"
file(sensitive("/repo/shared.txt")) => sensitive("shared")
file("bom.txt") => "\ufeffhi $${a}"
filebase64("utf16.txt") => "//5oAGkA"
filesha256("../shared.txt") => sha256("shared")
[fileexists("hello.txt"), fileexists("no/such")] => [true, false]
fileset("tree", "*") => toset([".hidden", "a.txt"])
fileset("./tree/", "**/*.{txt,json}") => toset(["a.txt", "deep/b.txt", "deep/c.json"])
fileset("tree/deep", "../a.txt") => toset(["../a.txt"])
fileset("/repo", "*.txt") => toset(["shared.txt"])
length(fileset("nowhere", "*")) => 0
abspath("../x") => "/repo/x"
templatefile("bom.txt", { a = 1 }) => "hi 1"
templatefile("t/outer.tpl", { name = "you" }) => "<Hello, you!>"
templatefile("t/list.tpl", { name = 1, unused = unknown }) => [1]
templatefile("t/greet.tpl", { name = "you", unused = sensitive(1) }) => sensitive("Hello, you!")
templatefile("t/greet.tpl", { name = unknown }) => "Hello, ${unknown}!"
templatefile("t/provider.tpl", {}) => "[1]"
templatestring("$${a}!", { a = 1, unused = sensitive(1) }) => "1!"
templatestring("$${a}!", sensitive({ a = 1 })) => sensitive("1!")
provider::terraform::encode_tfvars({ a = 1, long = ["x"] }) => "a    = 1\nlong = [\"x\"]\n"
provider::terraform::decode_tfvars("a = [1]") => { a = [1] }
provider::terraform::encode_expr([unknown]) => unknown_string
`

func eachLine(t *testing.T, table string, check func(t *testing.T, call, want string)) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(table)) {
		call, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		t.Run(call, func(t *testing.T) { check(t, call, want) })
	}
}

func TestResults(t *testing.T) {
	eachLine(t, results, func(t *testing.T, call, expected string) {
		got, diags := evaluate(t, testEnv(), call)
		want, more := evaluate(t, testEnv(), expected)
		if diags = append(diags, more...); diags.HasErrors() {
			t.Fatal(diags)
		}
		if !got.RawEquals(want) {
			t.Errorf("got %#v, want %#v", got, want)
		}
	})
}

// Each line is a call, then "=>" and a part of its one error.
const failures = `
length(null) => "value" parameter: argument must not be null
length(1) => a number has no length
lookup({}, "a") => no attribute "a"
lookup(tomap({ a = 1 }), "a", []) => "default" parameter
index(toset(["a"]), "a") => list or tuple
coalesce("", null) => every argument is null
one([1, 2]) => at most one element
sum([]) => one or more numbers
sum([1 / 0, -1 / 0]) => out of its range
log(-1, 2) => out of its range
indent(-1, "a") => must not be negative
join(",", [[]]) => "lists" parameter
tonumber("x") => cannot convert "x" to number
list(1) => write tolist(
try({}.a, [][0]) => main.tf, line 1: Invalid index
cidrhost("10.0.0.0/30", 4) => no host numbered 4
cidrsubnet("10.0.0.0/24", 2, 4) => no subnet numbered 4
cidrsubnets("10.0.0.0/24", 1, 2, 1) => no room left
cidrcontains("10.0.0.0/8", "::1") => one is IPv4
base64decode("/w==") => not UTF-8
textencodebase64("é", "US-ASCII") => characters that US-ASCII lacks
textencodebase64("a", "klingon") => "encoding" parameter
jsondecode("[1] 2") => extraneous data
file("missing") => "path" parameter: there is no file "missing"
file("tree") => not a regular file
fileexists("tree") => is a folder
file("utf16.txt") => saved as UTF-16
templatefile("latin1.txt", {}) => line 2 of "latin1.txt" is not UTF-8
templatefile("./t/broken.tpl", { name = 1 }) => t/broken.tpl, line 3
templatefile("t/host.tpl", { name = "x" }) => t/host.tpl, line 2
templatefile("t/greet.tpl", { nme = 1 }) => Did you mean "nme"?
templatefile("t/greet.tpl", { "a b" = 1 }) => "a b" cannot name a variable
templatefile("t/greet.tpl", []) => must be a map
fileexists("../../x") => outside the files
try(file("../../x"), "") => outside the files
try(file(sensitive("../../x")), "") => outside the files
can(try(fileset("/etc", "*"), [])) => outside the files
try(templatefile("t/outside.tpl", {}), "") => outside the files
try(file("~/.ssh/id.pub"), "") => home folder
format("%999999999s", "") => the text in one value
format("%.99999999999999999999f", 1) => the text in one value
formatlist("%999999s", range(1000)) => the text in one value
indent(999999999, "a\nb") => the text in one value
join(format("%99999s", ""), range(1000)) => the text in one value
replace(format("%9999s", ""), "", format("%9999s", "")) => the text in one value
replace(format("%9999s", ""), "/ /", format("%9999s", "")) => the text in one value
split("", format("%5000001s", "")) => the elements in one value
try(setproduct(range(1000), range(1000), range(1000)), []) => the elements in one value
tostring(1e1000000) => the length of a number
join(",", [1e-100000]) => the length of a number
tonumber("1e1000000") => the length of a number
jsondecode("[1e1000000]") => the length of a number
jsondecode(replace(format("%9999s", ""), " ", "[")) => the nesting of one value
yamldecode(join("\n", concat(["k0: &k0 [1]"], [for i in range(40) : "k${i + 1}: &k${i + 1} [*k${i}, *k${i}]"]))) => the elements in one value
try(templatestring("$${${replace(format("%999s", ""), " ", "(")}", {}), "") => nested brackets
templatefile("t/twice.tpl", {}) => templates within templates
`

func TestErrors(t *testing.T) {
	eachLine(t, failures, func(t *testing.T, call, want string) {
		_, diags := evaluate(t, testEnv(), call)
		if len(diags) != 1 || !strings.Contains(diags[0].Detail, want) || strings.Contains(diags[0].Detail, "goroutine") {
			t.Errorf("got %v, want one error with %q", diags, want)
		}
	})
}

func TestErrorsKeepSecrets(t *testing.T) {
	for _, call := range []string{
		`tonumber(sensitive("token"))`,
		`tobool(ephemeral)`,
		`file(sensitive("token"))`,
		`filemd5(sensitive("../../token"))`,
		`cidrhost(sensitive("token"), 1)`,
		`lookup({}, sensitive("token"))`,
		`yamldecode(sensitive("*token"))`,
		`templatefile("t/host.tpl", { name = sensitive("token") })`,
		`templatefile("t/greet.tpl", sensitive({ "a token" = 1 }))`,
		`templatestring(sensitive("$${token}"), {})`,
	} {
		if _, diags := evaluate(t, testEnv(), call); !diags.HasErrors() || strings.Contains(diags.Error(), "token") {
			t.Errorf("%s gave %v", call, diags)
		}
	}
}

// A change in these bytes would replace every instance whose user data is compressed. Go 1.27 changes them.
func TestGzipBytes(t *testing.T) {
	got, _ := evaluate(t, testEnv(), `base64gzip(join("\n", [for i in range(12) : "echo step ${i * i} >> /var/log/boot.log"]))`)
	const want = "H4sIAAAAAAAA/0pNzshXKC5JLVAwULCzU9AvSyzSz8lP10/Kzy/Ry8lP50IoMCSkwISQAkuCVpgRUmFkSkiFMUEzTAi6w4ygVywIhoahAeEQNcJuCgAAAP//AQAA///HFL8XlQEAAA=="
	if got.AsString() != want {
		t.Errorf("got %s, want OpenTofu's %s", got.AsString(), want)
	}
}

func TestApplying(t *testing.T) {
	env := testEnv()
	env.Applying = &Impure{
		Now:    func() time.Time { return time.Date(2031, 2, 3, 5, 0, 0, 0, time.FixedZone("", 3600)) },
		Random: bytes.NewReader([]byte("0123456789abcdef")),
		Bcrypt: func(password, _ string, cost int) (string, error) { return fmt.Sprint(password, cost), nil },
	}
	got, diags := evaluate(t, env, `[timestamp(), uuid(), bcrypt("secret", 4)]`)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	values := got.AsValueSlice()
	if values[0].AsString() != "2031-02-03T04:00:00Z" || values[1].AsString() != "30313233-3435-3637-3839-616263646566" {
		t.Errorf("got %#v", got)
	}
	if hash := values[2].AsString(); hash != "secret4" {
		t.Errorf("got the hash %s", hash)
	}
}

func TestHome(t *testing.T) {
	env := Env{Folder: files.New(fstest.MapFS{"me/key": {Data: []byte("k")}}, files.Place{Root: "me/app", Dir: "/home/me/app", Home: "/home/me"})}
	got, diags := evaluate(t, env, `"${pathexpand("~")} ${file("~/key")}"`)
	if diags.HasErrors() || got.AsString() != "/home/me k" {
		t.Errorf("got %#v, %v", got, diags)
	}
}

func TestTemplatesAreParsedOnce(t *testing.T) {
	first, _ := ParseTemplate(limits.Bounds{}, "${a}!", "a.tpl")
	again, _ := ParseTemplate(limits.Bounds{}, "${a}!", "a.tpl")
	edited, _ := ParseTemplate(limits.Bounds{}, "${a}?", "a.tpl")
	if first != again || first == edited {
		t.Error("templates must be cached by their content")
	}
}
