package explain

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/config"
	"github.com/planlens/planlens/engine/internal/eval"
	"github.com/planlens/planlens/engine/internal/schema"
)

// argument is an argument of an instance, at any depth of blocks.
type argument struct {
	site
	// within is its path in the object. In a set of blocks, it counts them in the order of the source.
	within []addrs.Key
	// inSet is set if that order may not be the one in the object.
	inSet bool
}

// arguments lists those in the top-level argument or block of the given name, or in all for "".
func (e *Explainer) arguments(instance *eval.Instance, name string) []argument {
	if instance == nil {
		return nil
	}
	return appendArguments(nil, instance.Block.Body, argument{site: site{scope: e.instanceScope(instance)}}, name)
}

func appendArguments(found []argument, body *config.Bound, around argument, only string) []argument {
	below := func(expr site, keys ...addrs.Key) argument {
		return argument{expr, slices.Concat(around.within, keys), around.inSet}
	}
	if written := body.Arguments[only]; written != nil {
		return append(found, below(around.sub(written.Expr), addrs.StringKey(only)))
	}
	if only == "" {
		for _, name := range slices.Sorted(maps.Keys(body.Arguments)) {
			found = append(found, below(around.sub(body.Arguments[name].Expr), addrs.StringKey(name)))
		}
	}
	counts := map[string]int{}
	for _, block := range body.Blocks {
		if only != "" && block.Type != only {
			continue
		}
		scopes, ok := blockScopes(around.site, block)
		if !ok {
			found = append(found, below(around.sub(block.ForEach), addrs.StringKey(block.Type)))
		}
		for _, inner := range scopes {
			nested := below(site{scope: inner}, addrs.StringKey(block.Type))
			if block.Label != nil {
				nested.within = append(nested.within, addrs.StringKey(nested.sub(block.Label).text()))
			} else if !block.Nested.IsSingle() {
				nested.within = append(nested.within, addrs.IntKey(counts[block.Type]))
			}
			nested.inSet = nested.inSet || (block.Nested.Nesting == schema.NestingSet && (len(scopes) > 1 || hasSiblings(body, block)))
			counts[block.Type]++
			found = appendArguments(found, block.Body, nested, "")
		}
	}
	return found
}

func hasSiblings(body *config.Bound, block *config.BoundBlock) bool {
	return slices.ContainsFunc(body.Blocks, func(other *config.BoundBlock) bool { return other != block && other.Type == block.Type })
}

// blockScopes has a scope for each block that a written one makes. It reports false if they are not known.
func blockScopes(around site, block *config.BoundBlock) ([]*scope, bool) {
	if block.ForEach == nil {
		return []*scope{around.scope}, true
	}
	elements, ok := elementsOf(around.sub(block.ForEach))
	scopes := make([]*scope, len(elements))
	for i, item := range elements {
		iterator := cty.ObjectVal(map[string]cty.Value{"key": item.key, "value": item.value})
		scopes[i] = around.scope.with(map[string]cty.Value{block.Iterator: iterator}, map[string]site{block.Iterator + ".value": item.origin})
	}
	return scopes, ok
}

// written finds the site of the value at a path in an instance's configuration.
func (e *Explainer) written(instance *eval.Instance, path ...addrs.Key) (site, bool) {
	name, _ := cutName(path)
	if name == "" {
		return site{}, false
	}
	for _, candidate := range e.arguments(instance, name) {
		if depth := len(candidate.within); !candidate.inSet && depth <= len(path) && slices.Equal(candidate.within, path[:depth]) {
			found := candidate.at(path[depth:]...)
			return found, found.exists()
		}
	}
	return site{}, false
}

// leaves calls a function for each value in an argument that has no items, or is sensitive as a whole.
func (a argument) leaves(visit func(argument)) {
	keys, ok := a.keys()
	if !ok || a.value().IsMarked() {
		visit(a)
		return
	}
	for _, key := range keys {
		argument{a.at(key), append(slices.Clip(a.within), key), a.inSet}.leaves(visit)
	}
}

// attribute is what a reference to a resource reads.
type attribute struct {
	instance *eval.Instance
	path     []addrs.Key
}

func (a attribute) String() string { return a.instance.Addr.String() + formatKeys(a.path) }

// attributesAt gives the attribute that a site reads, or every instance if it reads a whole block.
func attributesAt(s site) []attribute {
	expr, ok := s.expr.(*hclsyntax.ScopeTraversalExpr)
	if !ok || s.scope.template != nil {
		return nil
	}
	_, isSymbol := s.scope.origins[expr.Traversal.RootName()]
	reference, err := addrs.ParseReference(expr.Traversal)
	module := s.scope.outer.Module
	block := module.Config.Resources[reference.Resource]
	if isSymbol || err != nil || block == nil {
		return nil
	}
	path, _ := addrs.KeysOf(reference.Rest)
	if reference.Key != nil {
		path = slices.Insert(path, 0, reference.Key)
	}
	key, path, ok := cutInstanceKey(block.Count, block.ForEach, append(path, s.path...))
	var attributes []attribute
	if !ok {
		for _, instance := range module.Instances(reference.Resource) {
			attributes = append(attributes, attribute{instance: instance})
		}
	} else if instance := module.Instance(reference.Resource, key); instance != nil {
		attributes = append(attributes, attribute{instance, path})
	}
	return attributes
}

// The types that render their arguments into an attribute.
const templateFile = "template_file"

func isCloudInit(resourceType string) bool {
	return resourceType == "cloudinit_config" || resourceType == "template_cloudinit_config"
}

func renders(resourceType string) bool {
	return resourceType == templateFile || isCloudInit(resourceType)
}

// isRendering reports whether the attribute is, or holds, a text rendered from the instance's arguments.
func (a attribute) isRendering() bool {
	name, _ := cutName(a.path)
	return renders(a.instance.Addr.Resource.Type) && (name == "rendered" || len(a.path) == 0)
}

// copied finds the argument of which the attribute is a copy.
func (e *Explainer) copied(read attribute) (site, bool) {
	if name, rest := cutName(read.path); name == "output" && read.instance.Addr.Resource.Type == "terraform_data" {
		return e.written(read.instance, slices.Insert(slices.Clone(rest), 0, addrs.Key(addrs.StringKey("input")))...)
	}
	return e.written(read.instance, read.path...)
}
