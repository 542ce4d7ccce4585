package rules

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/meter"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
	"github.com/planlens/planlens/engine/internal/offline/pack/predict"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Plan predicts a change under the rules. An expression that fails counts as unknown, so the plan is safe to show even if there are failures.
func (s *Set) Plan(change *predict.Change) (planned provider.Planned, failures []error) {
	for _, apply := range s.builtins {
		apply(change)
	}
	if len(s.answers) == 0 {
		return change.Plan(), nil
	}
	r := &run{change: change, meter: meter.New(bounds), isUnverified: s.Unverified}
	change.Exceptions = make(map[string]predict.Exception, len(s.answers))
	for path, answers := range s.answers {
		change.Exceptions[path] = r.exception(path, answers)
		if answers[askValue] != nil {
			r.derive(path, answers[askValue])
		}
	}
	planned = change.Plan()
	return planned, r.failures
}

// run is the evaluation of the rules for one change.
type run struct {
	change       *predict.Change
	meter        *meter.Meter
	failures     []error
	isUnverified bool
	// changed lists the top-level fields that change, once that is known.
	changed []string
}

func (r *run) exception(path string, answers map[string][]answer) (exception predict.Exception) {
	if same := answers[askSame]; same != nil {
		exception.Same = func(site predict.Site) bool {
			// Most fields are unchanged, and cost no evaluation. Two nulls still differ if there is a default.
			isUnchanged := values.RawEquals(site.Old, site.New) && (!site.New.IsNull() || site.Field.Default == nil)
			return !isUnchanged && slices.ContainsFunc(r.ask(same, site, cty.Bool), cty.True.RawEquals)
		}
	}
	if replace := answers[askReplace]; replace != nil {
		exception.Effect = func(site predict.Site, learned format.Effect) format.Effect {
			effect := verdict(r.ask(replace, site, cty.Bool), learned)
			if r.isUnverified && effect == format.Updates && learned == format.Replaces && !site.Field.Conditional {
				// Providers relax a plain replacement into a condition over time, and this release may be from before.
				return format.NotLearned
			}
			return effect
		}
	}
	if removes := answers[askRemoves]; removes != nil {
		exception.Removes = func(site predict.Site) bool {
			return !format.IsBlank(site.Old) && slices.ContainsFunc(r.ask(removes, site, cty.Bool), mayHold)
		}
	}
	if stored := answers[askStored]; stored != nil {
		exception.Store = func(site predict.Site) cty.Value { return append(r.ask(stored, site, cty.String), site.New)[0] }
	}
	if unknown := answers[askUnknown]; unknown != nil {
		exception.Unknown = func(changed []string) (bool, bool) {
			r.changed = changed
			given := r.ask(unknown, r.siteOf(path), cty.Bool)
			return slices.ContainsFunc(given, mayHold), len(given) > 0
		}
	}
	return exception
}

func mayHold(condition cty.Value) bool { return !condition.IsKnown() || condition.True() }

// verdict is the gravest of the answers to whether a change replaces, or the learned effect if there are none.
func verdict(answers []cty.Value, learned format.Effect) format.Effect {
	switch {
	case len(answers) == 0:
		return learned
	case slices.ContainsFunc(answers, cty.True.RawEquals):
		return format.Replaces
	case slices.ContainsFunc(answers, mayHold):
		return format.NotLearned
	default:
		return format.Updates
	}
}

// derive gives a computed top-level attribute that is not written the value that a rule has for it.
func (r *run) derive(name string, answers []answer) {
	site := r.siteOf(name)
	if site.Field == nil || !site.Field.IsComputed() || !site.New.IsNull() {
		return
	}
	if given := r.ask(answers, site, site.Field.ValueType()); len(given) > 0 {
		derive(r.change, name, "", given[0])
	}
}

func (r *run) siteOf(name string) predict.Site {
	root, prior, config := r.change.Type.Root, r.change.Prior, r.change.Config
	return predict.Site{
		Field: root.Fields[name], Old: values.Attribute(prior, name), New: values.Attribute(config, name),
		Block: root, Prior: prior, Config: config,
	}
}

// ask returns the answers that are not null, of the rules whose conditions hold. An answer is unknown if its rule's condition is.
func (r *run) ask(answers []answer, site predict.Site, want cty.Type) (given []cty.Value) {
	for _, answer := range answers {
		holds := cty.True
		if answer.when != nil {
			holds = r.evaluate(answer.when, site, cty.Bool)
		}
		if holds.IsNull() || !mayHold(holds) {
			continue
		}
		switch value := r.evaluate(answer.expression, site, want); {
		case value.IsNull():
		case holds.IsKnown():
			given = append(given, value)
		default:
			given = append(given, cty.UnknownVal(want))
		}
	}
	return given
}

func (r *run) evaluate(e *expression, site predict.Site, want cty.Type) cty.Value {
	value, diags := r.meter.Value(e.Expression, &hcl.EvalContext{Variables: r.variables(e, site), Functions: Functions()})
	value, err := bounds.Convert(value, want)
	if diags.HasErrors() {
		err = diags
	}
	if err != nil {
		r.failures = append(r.failures, fmt.Errorf("a rule failed: %w", err))
		return cty.UnknownVal(want)
	}
	return value
}

// variables returns what an expression reads. An object has only the attributes that it names, which keeps a rule cheap on a large object.
func (r *run) variables(e *expression, site predict.Site) map[string]cty.Value {
	variables := map[string]cty.Value{"unknown": cty.DynamicVal, "creating": cty.BoolVal(r.change.Prior.IsNull()), "provider": r.change.Provider}
	objects := map[string]map[string]cty.Value{}
	for _, reference := range e.references {
		variable, name := reference.RootName(), attributeOf(reference)
		_, isGiven := variables[variable]
		_, isRead := objects[variable][name]
		switch {
		case isGiven || isRead:
		case variable == "from":
			variables[variable] = r.read("old", site)
		case variable == "to":
			variables[variable] = r.read("new", site)
		default:
			if objects[variable] == nil {
				objects[variable] = map[string]cty.Value{}
			}
			if value, ok := r.attribute(variable, name, site); ok {
				objects[variable][name] = value
			}
		}
	}
	for variable, attributes := range objects {
		variables[variable] = cty.ObjectVal(attributes)
	}
	return variables
}

func (r *run) attribute(variable, name string, site predict.Site) (cty.Value, bool) {
	side, isNested := sideOf(variable)
	if isNested {
		site.Field, site.Old, site.New = site.Block.Fields[name], values.Attribute(site.Prior, name), values.Attribute(site.Config, name)
	} else {
		site = r.siteOf(name)
	}
	switch {
	case side == "changed":
		return cty.BoolVal(slices.Contains(r.changed, name)), r.changed != nil
	case site.Field == nil || side == "":
		return cty.NilVal, false
	default:
		return r.read(side, site), true
	}
}

func (r *run) read(side string, site predict.Site) cty.Value {
	switch side {
	case "old":
		return zeroed(site.Old, site.Field.ValueType())
	case "new":
		return zeroed(r.change.Proposed(site.Field, site.Old, site.New), site.Field.ValueType())
	case "state":
		return site.Old
	default:
		return site.New
	}
}

// sideOf says which form of an object a variable is, or "" if it is none, and whether that is the block around the field rather than the whole object.
func sideOf(variable string) (side string, isNested bool) {
	switch variable {
	case "old", "new", "state", "config", "changed":
		return variable, false
	case "old_block", "new_block", "state_block", "config_block":
		return variable[:len(variable)-len("_block")], true
	default:
		return "", false
	}
}
