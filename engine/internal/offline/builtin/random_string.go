package builtin

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/lang/funcs"
)

var (
	randomString = textKind(2, false, func(_ Host, o object) hcl.Diagnostics {
		o["id"] = o["result"]
		return nil
	})
	randomPassword = textKind(3, true, hashPassword)
)

// characterClasses are named as the arguments that allow them, and with "min_" those that demand them.
var characterClasses = []struct{ name, characters string }{
	{"lower", "abcdefghijklmnopqrstuvwxyz"},
	{"upper", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"},
	{"numeric", "0123456789"},
	{"special", "!@#$%&*()-_=+[]{}<>:?"},
}

// textKind declares random_string or random_password. derive fills in what follows from the result.
func textKind(version int64, isPassword bool, derive step) *kind {
	declared := attributes{
		"id":               computed(cty.String),
		"keepers":          keepers,
		"length":           required(cty.Number).checked(saneLength),
		"number":           defaulted(cty.True).deprecatedFor("numeric"),
		"override_special": optional(cty.String).replacingIf(unlessEmptyBecomesNull),
		"result":           computed(cty.String).sensitive(isPassword),
	}
	for _, class := range characterClasses {
		declared[class.name], declared["min_"+class.name] = defaulted(cty.True), defaulted(cty.Zero).checked(notHuge)
	}
	if isPassword {
		declared["bcrypt_hash"] = computed(cty.String).sensitive(true)
	}
	complete := func(host Host, o object) hcl.Diagnostics {
		if !o.has("length") {
			o.setInteger("length", int64(len(o.text("result"))))
		}
		mirrorNumeric(o)
		o.fillDefaults(declared)
		return derive(host, o)
	}
	return &kind{
		attributes: declared,
		version:    version,
		validate:   validateText,
		settle:     mirrorNumeric,
		create: func(host Host, created object) hcl.Diagnostics {
			if diags := drawText(host, created); diags.HasErrors() {
				return diags
			}
			return derive(host, created)
		},
		adopt: func(host Host, id string, imported object) hcl.Diagnostics {
			imported.setText("result", id)
			return complete(host, imported)
		},
		upgrade: complete,
	}
}

// unlessEmptyBecomesNull replaces on any change but that from "" to null, since an old provider stored "" for an absent argument.
func unlessEmptyBecomesNull(before, after cty.Value) bool {
	return after.IsKnown() && (!after.IsNull() || !isEmpty(before))
}

// mirrorNumeric keeps numeric and its old name, number, equal.
func mirrorNumeric(o object) {
	if o["numeric"].IsNull() {
		o["numeric"] = o["number"]
	} else if o["number"].IsNull() {
		o["number"] = o["numeric"]
	}
}

func validateText(config object) hcl.Diagnostics {
	if config.has("number") && config.has("numeric") && config.flag("number") != config.flag("numeric") {
		return failure("Invalid combination of arguments", "The argument \"number\" is the old name of \"numeric\", and they differ. Remove \"number\".")
	}
	var demanded int64
	for _, class := range characterClasses {
		demanded += config.integer("min_" + class.name)
	}
	if config.has("length") && config.integer("length") < demanded {
		return invalid("length", "The length must be at least %d, the sum of min_lower, min_upper, min_numeric and min_special.", demanded)
	}
	isOff := func(name string) bool { return config.has(name) && !config.flag(name) }
	if digits := slices.DeleteFunc([]string{"numeric", "number"}, func(name string) bool { return !isOff(name) }); len(digits) > 0 &&
		isOff("lower") && isOff("upper") && isOff("special") {
		return invalid(digits[0], noCharacters)
	}
	return nil
}

const noCharacters = "At least one of lower, upper, numeric and special must be true."

func drawText(host Host, o object) hcl.Diagnostics {
	dice := host.dice()
	var drawn, allowed []rune
	draw := func(from []rune, count int64) {
		for range count {
			drawn = append(drawn, from[dice.IntN(len(from))])
		}
	}
	for _, class := range characterClasses {
		characters := []rune(cmp.Or(o.text("override_"+class.name), class.characters))
		draw(characters, o.integer("min_"+class.name))
		if o.flag(class.name) {
			allowed = append(allowed, characters...)
		}
	}
	if len(allowed) == 0 {
		return invalid("numeric", noCharacters)
	}
	draw(allowed, o.integer("length")-int64(len(drawn)))
	dice.Shuffle(len(drawn), func(i, j int) { drawn[i], drawn[j] = drawn[j], drawn[i] })
	o.setText("result", string(drawn))
	return nil
}

// hashPassword sets bcrypt_hash, unless the stored hash is already right; schema version 2 could store a wrong one. A preview cannot know the salt of a
// new hash, and leaves the attribute as it is.
func hashPassword(host Host, o object) hcl.Diagnostics {
	o.setText("id", "none")
	if host.System == nil {
		return nil
	}
	const bcryptLimit = 72
	password := o.text("result")
	hash, err := host.System.Bcrypt(password[:min(len(password), bcryptLimit)], o.text("bcrypt_hash"), funcs.BcryptCost)
	if err != nil {
		return failure("Cannot hash the password", "bcrypt failed: %v.", err)
	}
	o.setText("bcrypt_hash", hash)
	return nil
}
