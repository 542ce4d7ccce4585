package view

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/funcs"
	"github.com/planlens/planlens/engine/internal/lang/meter"
	"github.com/planlens/planlens/engine/internal/offline/inferred"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/view/document"
	"github.com/planlens/planlens/engine/internal/view/explain"
	"github.com/planlens/planlens/engine/internal/view/secret"
)

// shown converts one side of an object for display, and marks the secrets in it that carry no mark.
func shown(value cty.Value, resourceType string, ty *provider.Type) *document.Value {
	return convert(value, resourceType, ty, func(text string) bool { return text != "" })
}

// plainWord matches a setting such as http_tokens = "required". Its name may look secret, but to mask
// the word wherever else it stands would only garble the plan.
var plainWord = regexp.MustCompile(`^([a-z_-]{0,11}|[A-Z_-]{0,11})$`)

// searched is like shown, but marks only the secrets that should also be searched for in other values.
func searched(value cty.Value, resourceType string, ty *provider.Type) *document.Value {
	return convert(value, resourceType, ty, func(text string) bool { return !plainWord.MatchString(text) })
}

func convert(value cty.Value, resourceType string, ty *provider.Type, mayBeSecret func(string) bool) *document.Value {
	object := document.FromCty(value)
	if object.Kind == document.Null {
		return nil
	}
	if isMaskedByName(ty) {
		markByName(&object, inferred.GuessFor(resourceType), mayBeSecret)
	} else if outputs := member(&object, "outputs"); outputs != nil && resourceType == explain.RemoteState {
		markByName(outputs, inferred.Guess{}, mayBeSecret)
	}
	if input, output := member(&object, "input"), member(&object, "output"); resourceType == "terraform_data" && input != nil && output != nil {
		copyMarks(*input, output)
	}
	return &object
}

// isMaskedByName reports whether a type may have secrets that no schema names. An argument that a pack lacks is given a dynamic type.
func isMaskedByName(ty *provider.Type) bool {
	return ty == nil || ty.Schema == nil || ty.Open || (ty.Grade == provider.Predicted && ty.Schema.HasDynamicTypes())
}

// markByName marks the strings whose names say that they are secret, where no schema says which are.
func markByName(value *document.Value, guess inferred.Guess, mayBeSecret func(string) bool) {
	if value.Kind == document.String && guess.IsSecret && mayBeSecret(value.Text) {
		value.Sensitive = true
	}
	for i := range value.Items {
		item, within := &value.Items[i], guess
		if item.Kind != document.String && !item.HasItems() {
			continue
		}
		if value.HasNames() {
			within = guess.Within(value.Names[i])
		}
		markByName(item, within, mayBeSecret)
	}
}

// copyMarks marks in one value what is sensitive in another of much the same shape.
func copyMarks(from document.Value, to *document.Value) {
	if to.Sensitive = to.Sensitive || from.Sensitive; to.Sensitive || !from.HasItems() {
		return
	}
	if from.HasNames() != to.HasNames() || !to.HasItems() || from.Kind == document.Set {
		to.Sensitive = from.HasSensitive() && to.Kind != document.Unknown
		return
	}
	for i := range to.Items {
		copyMarks(from.At(to.Key(i)), &to.Items[i])
	}
}

// gatherer collects the secrets of a plan.
type gatherer struct {
	// budget limits the work of rendering a state's templates again, since a state is untrusted input.
	budget *meter.Meter

	view    *View
	secrets *secret.Set
	// public has the IDs of objects. Storing one in a parameter or a vault does not make it a secret.
	public map[string]bool
	marked []string
	// digesting has the objects that hold digests of their arguments.
	digesting []digesting
	// mayLeak is set if a secret has gone into something that drops its mark.
	mayLeak bool
}

func (v *View) newGatherer(secrets *secret.Set) *gatherer {
	return &gatherer{view: v, secrets: secrets, budget: meter.New(v.plan.Bounds), public: map[string]bool{}}
}

func (v *View) gatherSecrets(secrets *secret.Set) {
	g := v.newGatherer(secrets)
	for _, value := range v.plan.Variables {
		addVariable(secrets, value)
	}
	var plain []*plan.Change
	for _, change := range slices.Concat(v.plan.Changes, v.plan.Drift) {
		name := change.Addr.Resource.Type
		if !isMaskedByName(change.Type) && !change.HasMarks() && !holdsDigests(name) {
			plain = append(plain, change)
			continue
		}
		before, after := change.Peek(bearsOnSecrets(name))
		if old := searched(before, name, change.Type); change.Action == plan.NoOp && values.Identical(before, after) {
			g.addSides(name, old, nil)
		} else {
			g.addSides(name, old, searched(after, name, change.Type))
		}
	}
	for _, result := range v.plan.Data {
		name := result.Addr.Resource.Type
		g.addSides(name, searched(v.stored(result.Addr), name, result.Type), searched(result.Value, name, result.Type))
		g.addRemoteOutputs(result)
	}
	for _, object := range v.unplannedObjects() {
		name := object.Addr.Resource.Type
		g.addSides(name, searched(v.decode(object), name, nil), nil)
	}
	if len(g.marked) > 0 {
		for _, change := range plain {
			g.addPublic(identityOf(change.Before))
			g.addPublic(identityOf(change.After))
		}
	}
	g.addMarked()
	g.addDigests()
	if g.mayLeak && !v.isState {
		g.addLeaks()
		g.addDigests()
	}
	for _, planned := range []*plan.Plan{v.plannedWhole(), v.plan.Earlier} {
		if planned != nil {
			other := OfPlan(planned, v.options)
			other.masker = v.masker
			other.gatherSecrets(secrets)
		}
	}
}

func (g *gatherer) addMarked() {
	for _, text := range g.marked {
		if !g.public[text] {
			g.secrets.Add(text)
		}
	}
}

// bearsOnSecrets returns a filter for the attributes that shown and addSides need even if they are not marked.
func bearsOnSecrets(resourceType string) func(name string) bool {
	guess := inferred.GuessFor(resourceType)
	return func(name string) bool {
		return slices.Contains([]string{"id", "arn", "input", "output"}, name) || holdsDigests(resourceType) || guess.Within(name).IsSecret
	}
}

func addVariable(secrets *secret.Set, value cty.Value) {
	for item := range document.FromCty(value).All() {
		if item.Sensitive {
			secrets.AddLines(item.Text)
		}
	}
}

// addSides gathers the secrets of an object's old and new values. What is sensitive on the new side is assumed to be so on the old side too.
func (g *gatherer) addSides(resourceType string, before, after *document.Value) {
	if before != nil && after != nil {
		copyMarks(*after, before)
	}
	for _, object := range []*document.Value{before, after} {
		if object == nil {
			continue
		}
		for item := range object.All() {
			if item.Sensitive && item.Text != "" {
				g.marked = append(g.marked, item.Text)
			}
		}
		if explain.DropsMarks(resourceType) && object.HasSensitive() {
			g.mayLeak = true
			// Where a new value goes can be traced through the configuration. An old one can only be searched for.
			if object == before || g.view.plan.Evaluation == nil {
				g.addUnmarked(*object, resourceType == "terraform_data")
			}
		}
		if holdsDigests(resourceType) {
			g.digesting = append(g.digesting, digesting{resourceType, *object})
		}
		g.addPublic(*object)
		if rendered := object.Get("rendered"); rendered.Text != "" && !rendered.Sensitive && object.HasSensitive() {
			g.addRendered(resourceType, *object, rendered.Text)
		}
	}
}

func (g *gatherer) addPublic(object document.Value) {
	if arn := object.Get("arn"); arn.Text != "" && !arn.Sensitive {
		g.public[arn.Text] = true
	}
	if id := object.Get("id"); strings.Contains(id.Text, "-") && !object.HasSensitive() {
		g.public[id.Text] = true
	}
}

// identityOf converts just the arn and id of an unmarked object, which is all that addPublic reads.
func identityOf(object cty.Value) document.Value {
	identity := document.Value{Kind: document.Object}
	for _, name := range []string{"arn", "id"} {
		if !object.IsNull() && object.Type().IsObjectType() && object.Type().HasAttribute(name) {
			identity.Names, identity.Items = append(identity.Names, name), append(identity.Items, document.FromCty(object.GetAttr(name)))
		}
	}
	return identity
}

// addRendered notes where the secrets are in a result that its provider leaves unmarked.
func (g *gatherer) addRendered(resourceType string, object document.Value, rendered string) {
	if resourceType != "template_file" {
		// Cloud-init copies its parts in whole, so each can be found unless it is too short to look for.
		if object.Contains(func(item document.Value) bool { return item.Sensitive && len(item.Text) < secret.MinLength }) {
			g.secrets.AddMasked(rendered, g.view.holes.Hide(rendered))
		}
		return
	}
	masked, ok := g.renderMasked(object.Get("template"), object.Get("vars"))
	if !ok || g.view.holes.Reveal(masked) != rendered {
		masked = g.view.holes.Hide(rendered)
	}
	if masked != rendered {
		g.secrets.AddMasked(rendered, masked)
	}
}

// renderMasked renders a template again, and hides each of its parts that reads a sensitive variable.
func (g *gatherer) renderMasked(source, vars document.Value) (string, bool) {
	template, diags := funcs.ParseTemplate(g.view.plan.Bounds, source.Text, funcs.InlineTemplate)
	if source.Sensitive || diags.HasErrors() {
		return "", false
	}
	values := map[string]cty.Value{}
	for i, name := range vars.Names {
		values[name] = cty.StringVal(vars.Items[i].Text)
	}
	parts := []hclsyntax.Expression{template.Expr}
	if whole, ok := template.Expr.(*hclsyntax.TemplateExpr); ok {
		parts = whole.Parts
	}
	var masked strings.Builder
	for _, part := range parts {
		value, diags := g.budget.Value(part, template.Scope(values, g.view.functions()))
		text := document.FromCty(value)
		if diags.HasErrors() || (text.Kind != document.String && text.Kind != document.Literal) {
			return "", false
		}
		if slices.ContainsFunc(part.Variables(), func(name hcl.Traversal) bool { return vars.Get(name.RootName()).Sensitive }) {
			g.secrets.AddLines(text.Text)
			text.Text = g.view.holes.Hide(text.Text)
		}
		masked.WriteString(text.Text)
	}
	return masked.String(), true
}
