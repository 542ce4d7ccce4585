package preview_test

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
)

// revision writes a random configuration. Each choice is a function of the seed and of its place, so that two
// revisions differ only at the places that are edited.
type revision struct {
	seed   uint64
	edited []string
	places []string
	// isReal is set for the twin in which nothing is unknown: a provider with no pack is then played by
	// terraform_data, and the absent module is at hand.
	isReal bool
	// texts are the expressions of type string that what is written next may read.
	texts []string
}

func (r *revision) choose(place string, choices int) int {
	r.places = append(r.places, place)
	hash := fnv.New64a()
	fmt.Fprint(hash, place)
	random := rand.New(rand.NewPCG(r.seed, hash.Sum64()))
	choice := random.IntN(choices)
	if slices.Contains(r.edited, place) && choices > 1 {
		choice = (choice + 1 + random.IntN(choices-1)) % choices
	}
	return choice
}

func (r *revision) pick(place string, choices ...string) string {
	return choices[r.choose(place, len(choices))]
}

// expand replaces each $S, $L, $N and $A in a form with a string, a list of strings, a number or any value, and
// each $w with a word.
func (r *revision) expand(place, form string, depth int) string {
	var out strings.Builder
	for i := 0; i < len(form); i++ {
		if form[i] != '$' || strings.IndexByte("SLNAw", form[i+1]) < 0 {
			out.WriteByte(form[i])
			continue
		}
		i++
		inner := fmt.Sprint(place, "/", form[i:i+1], strings.Count(form[:i], form[i-1:i+1]))
		leaves, composites := r.forms(form[i])
		if depth == 0 || len(composites) == 0 || r.choose(inner+"?", 3) == 0 {
			composites = leaves
		}
		out.WriteString(r.expand(inner, r.pick(inner, composites...), max(depth-1, 0)))
	}
	return out.String()
}

func (r *revision) forms(kind byte) (leaves, composites []string) {
	switch kind {
	case 'w':
		return []string{"a", "b", "ab", "a/", ""}, nil
	case 'N':
		return []string{"1", "2", "var.n"}, []string{"($N + 1)", "(var.flag ? $N : $N)", "(length($L) + 1)"}
	case 'L':
		return []string{"var.list", `["$w"]`, "[$S, $S]"}, []string{
			"[$S]", "[$S, $S]", "concat($L, $L)", `[for x in $L : "${x}$w"]`, "sort($L)",
			"flatten([$L, [$S, $L]])", "concat([$L, $L]...)", "slice(concat([$S], $L, [$S]), 1, 2)", "values({ k = $S, j = $S })",
		}
	case 'A':
		return []string{"$S", "$N", "$L"}, []string{"$S", "$L", "{ k = $A, j = $A }", "{ k = $A }", "[$A, $N]", "toset($L)", "tolist([$S])", "var.any"}
	}
	return append([]string{`"$w"`, `"$w"`, "var.s", "var.t", "var.object.a"}, r.texts...), []string{
		`"${$S}$w"`, `"$w${$S}"`, `"${$S}$w${$S}"`, `"$w${$S}$w"`, "upper($S)", "(var.flag ? $S : $S)", "(true ? $S : $S)", "tostring($N)",
		"jsonencode($A)", "yamlencode($A)", "base64encode($S)", "base64gzip($S)", `"$w ${jsonencode($A)}"`, `"{\"k\":\"${$S}\"}"`, `join("-", $L)`, `format("%s$w", $S)`,
		"merge({ k = $S }, { j = $S }).k", `lookup({ k = $S, j = $S }, "j")`, "element([$S, $S], $N)", "try(var.map.k, $S)", "merge({ k = $S }, var.map).k",
		"element(flatten([$L, $S, [$S]]), $N)", `{ for x in [$S, $S] : "k" => x... }.k[$N % 2]`, "element(coalescelist($L, [$S]), $N)", "element(try([$S, var.map.k], [$S]), $N)", "setproduct([$S, $S], [$S])[1][$N % 2]",
		`zipmap(["k", "j$w"], [$S, $S]).k`, `merge([{ k = $S }, { "k$w" = $S }]...).k`,
		`templatefile("${path.module}/text.tftpl", { v = $S })`, `"%{for x in $L}${x} # $w%{endfor}"`, `"%{if var.flag}$w%{endif}${$S}"`,
	}
}

func (r *revision) files() sources {
	var main strings.Builder
	write := func(place, form string) { main.WriteString(r.expand(place, form, 2) + "\n") }
	write("variables", `
provider "aws" { region = "eu-west-1" }
variable "s" { type = string }
variable "t" { type = string }
variable "n" { type = number }
variable "flag" { type = bool }
variable "list" { type = list(string) }
variable "map" { type = map(string) }
variable "any" {}
variable "maybe" { type = string }
variable "object" { type = object({ a = optional(string, "$w") }) }`)
	inJSON, _ := json.Marshal(map[string]any{"locals": map[string]any{"json": map[string]string{"k": r.expand("json", "${$S}$w", 1)}}})
	r.texts = []string{"local.json.k"}
	for i := range 7 {
		name := fmt.Sprint("b", i)
		// The kind of a block is never edited, so that all that reads it stays valid.
		form, text := r.block(name, rand.New(rand.NewPCG(r.seed, uint64(i))).IntN(11))
		write(name, strings.ReplaceAll(form, "NAME", name))
		r.texts = append(r.texts, strings.Fields(strings.ReplaceAll(text, "NAME", name))...)
	}
	write("output", "output \"o\" {\nvalue = $A\n}")
	return sources{
		"main.tf": []byte(main.String()), "locals.tf.json": inJSON, "text.tftpl": []byte(r.expand("template", "first\n$w ${v} $w\n", 0)),
		"child/main.tf": []byte(r.expand("child", `
variable "v" {
  type     = `+r.pick("child type", "string", "any")+`
  default  = "$w"
  nullable = `+r.pick("child nullable", "true", "false")+`
}
variable "o" { type = object({ a = optional(string, "$w"), b = optional(string, "$w") }) }
output "v" { value = jsonencode(var.v) }
output "a" { value = var.o.a }`, 0)),
		"remote/main.tf": []byte("variable \"v\" {}\nresource \"terraform_data\" \"a\" { triggers_replace = var.v }\noutput \"id\" { value = terraform_data.a.id }"),
	}
}

// block returns the form of a block, and the strings that it lets later ones read.
func (r *revision) block(place string, kind int) (form, texts string) {
	switch kind {
	case 0:
		return "locals {\nNAME = $S\n}", "local.NAME"
	case 1:
		return "resource \"terraform_data\" \"NAME\" {\ninput = { k = $S, j = $A }\n}", "terraform_data.NAME.id terraform_data.NAME.output.k"
	case 2:
		return "resource \"terraform_data\" \"NAME\" {\ninput = $S\ntriggers_replace = $A\n}", "terraform_data.NAME.id terraform_data.NAME.input"
	case 3:
		return "resource \"null_resource\" \"NAME\" {\ntriggers = { k = $S, " + r.pick(place+" key", "i", "j") + " = $S }\n}", "null_resource.NAME.id null_resource.NAME.triggers.k"
	case 4:
		return "resource \"random_string\" \"NAME\" {\nlength = $N\nspecial = " + r.pick(place+" flag", "null", "false", "var.flag") + "\n}", "random_string.NAME.result"
	case 5:
		optional, second := r.pick(place+" optional", "", "note = $S\n"), r.pick(place+" block", "", "b")
		if r.isReal {
			argument := []string{"input", "triggers_replace"}[r.seed%2]
			return "resource \"terraform_data\" \"NAME\" {\n" + argument + " = jsonencode({\n" + optional + "size = $N\nrule = [$S, \"" + second + "\"]\n})\n}", "terraform_data.NAME.id"
		}
		return "resource \"acme_thing\" \"NAME\" {\n" + optional + "size = $N\nrule {\nname = $S\n}\n" + map[string]string{"b": "rule { open = true }\n"}[second] + "}", "acme_thing.NAME.id"
	case 6:
		return "module \"NAME\" {\nsource = \"./child\"\nv = " + r.pick(place+" v", "var.maybe", "$S", "$N") + "\no = { a = " + r.pick(place+" a", "var.maybe", "$S") + ", b = $S }\n}", "module.NAME.v module.NAME.a"
	case 7:
		return "module \"NAME\" {\nsource = \"acme/thing/any\"\nv = $S\n}", "module.NAME.id"
	case 8:
		return "data \"aws_iam_policy_document\" \"NAME\" {\nstatement {\nactions = [\"s3:$w\"]\nresources = $L\n}\n}\n" +
			"resource \"terraform_data\" \"NAME\" {\ntriggers_replace = data.aws_iam_policy_document.NAME.json\n}", ""
	case 9:
		return "data \"cloudinit_config\" \"NAME\" {\ngzip = " + r.pick(place+" gzip", "true", "false") + "\npart {\ncontent = \"x${$S}\"\n}\n}", "data.cloudinit_config.NAME.rendered"
	default:
		return "resource \"terraform_data\" \"NAME\" {\ncount = var.n\ntriggers_replace = [count.index, $S]\n}", "terraform_data.NAME[0].id"
	}
}

// leaves returns a variable file with random values, from few enough that different terms often coincide.
func leaves(random *rand.Rand) []byte {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	text := func() string { return pick(`"a"`, `"b"`, `"ab"`, `""`, `"a/"`, `"A"`, `"1"`, `"\""`) }
	return fmt.Appendf(nil, "s = %s\nt = %s\nn = %s\nflag = %s\nlist = %s\nmap = %s\nany = %s\nmaybe = %s\nobject = %s\n",
		text(), text(), pick("1", "2"), pick("true", "false"), pick("[]", "["+text()+"]", "["+text()+", "+text()+"]"), pick("{}", "{ k = "+text()+" }"),
		pick(text(), "1", "["+text()+"]", "{ k = "+text()+" }"), pick("null", text()), pick("{}", "{ a = "+text()+" }"))
}
