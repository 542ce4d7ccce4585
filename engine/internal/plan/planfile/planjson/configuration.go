package planjson

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/meter"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/provider"
)

type configuration struct {
	ProviderConfig map[string]providerConfig `json:"provider_config,omitempty"`
	RootModule     *configModule             `json:"root_module"`
}

type configModule struct {
	Outputs     map[string]configOutput   `json:"outputs,omitempty"`
	Resources   []configResource          `json:"resources,omitempty"`
	ModuleCalls map[string]moduleCall     `json:"module_calls,omitempty"`
	Variables   map[string]configVariable `json:"variables,omitempty"`
}

type configOutput struct {
	Sensitive   bool        `json:"sensitive,omitempty"`
	Ephemeral   bool        `json:"ephemeral,omitempty"`
	Deprecated  string      `json:"deprecated,omitempty"`
	Expression  *expression `json:"expression"`
	DependsOn   []string    `json:"depends_on,omitempty"`
	Description string      `json:"description,omitempty"`
}

type repetition struct {
	Count   *expression `json:"count_expression,omitempty"`
	ForEach *expression `json:"for_each_expression,omitempty"`
}

type configResource struct {
	Address           string         `json:"address"`
	Mode              addrs.Mode     `json:"mode"`
	Type              string         `json:"type"`
	Name              string         `json:"name"`
	ProviderConfigKey string         `json:"provider_config_key"`
	Provisioners      []provisioner  `json:"provisioners,omitempty"`
	Expressions       map[string]any `json:"expressions,omitempty"`
	SchemaVersion     int64          `json:"schema_version"`
	repetition
	DependsOn []string `json:"depends_on,omitempty"`
}

type provisioner struct {
	Type        string         `json:"type"`
	Expressions map[string]any `json:"expressions,omitempty"`
}

type moduleCall struct {
	Source      string         `json:"source,omitempty"`
	Expressions map[string]any `json:"expressions,omitempty"`
	repetition
	Module            *configModule `json:"module"`
	VersionConstraint string        `json:"version_constraint,omitempty"`
	DependsOn         []string      `json:"depends_on,omitempty"`
}

type configVariable struct {
	Type        json.RawMessage `json:"type,omitempty"`
	Default     json.RawMessage `json:"default,omitempty"`
	Description string          `json:"description,omitempty"`
	Required    bool            `json:"required,omitempty"`
	Sensitive   bool            `json:"sensitive,omitempty"`
	Ephemeral   bool            `json:"ephemeral,omitempty"`
	Deprecated  string          `json:"deprecated,omitempty"`
}

// configWriter describes a configuration as it is written, with nothing evaluated but constants.
type configWriter struct {
	*writer
	providers providerKeys
	// graph is nil for another tool's plan, whose blocks are described by their syntax alone.
	graph  *eval.Graph
	budget *meter.Meter
}

// configuration returns the JSON of a plan's configuration, or nil if it has none.
func (w *writer) configuration(p *plan.Plan) [][]byte {
	if p.Config == nil {
		return nil
	}
	c := configWriter{writer: w, providers: providerKeys{}, budget: meter.New(p.Bounds)}
	if p.Evaluation != nil {
		c.graph = p.Evaluation.Graph
	}
	text, err := json.Marshal(configuration{c.providerConfigs(p.Config), c.module(p.Config)})
	w.fail("the configuration", err)
	return [][]byte{text}
}

func (c configWriter) module(tree *config.Tree) *configModule {
	out := &configModule{Outputs: map[string]configOutput{}, ModuleCalls: map[string]moduleCall{}, Variables: map[string]configVariable{}}
	for name, o := range tree.Outputs {
		out.Outputs[name] = configOutput{o.Sensitive, o.Ephemeral, o.Deprecated, c.expressionOf(o.Value), dependenciesOf(o.DependsOn), o.Description}
	}
	for _, block := range order.Sorted(maps.Values(tree.Resources), compareBlocks) {
		out.Resources = append(out.Resources, c.resource(tree, block))
	}
	for name, child := range tree.Children {
		out.ModuleCalls[name] = moduleCall{
			child.Source, c.argumentsOf(child.Call.Arguments), c.repetitionOf(child.Call.Repetition),
			c.module(child), child.Version, dependenciesOf(child.Call.DependsOn),
		}
	}
	for name, declared := range tree.Variables {
		out.Variables[name] = c.variable(declared)
	}
	return out
}

func compareBlocks(a, b *config.Resource) int {
	modes := []addrs.Mode{addrs.Managed, addrs.Data, addrs.Ephemeral}
	return cmp.Or(slices.Index(modes, a.Addr.Mode)-slices.Index(modes, b.Addr.Mode), cmp.Compare(a.Addr.Type+".", b.Addr.Type+"."), cmp.Compare(a.Addr.Name, b.Addr.Name))
}

func (c configWriter) resource(tree *config.Tree, block *config.Resource) configResource {
	out := configResource{
		Address: block.Addr.String(), Mode: block.Addr.Mode, Type: block.Addr.Type, Name: block.Addr.Name,
		ProviderConfigKey: c.providers.key(tree, block.Provider.ProviderName),
		repetition:        c.repetitionOf(block.Repetition), DependsOn: dependenciesOf(block.DependsOn),
	}
	var described *eval.Resource
	if c.graph != nil {
		described = c.graph.Resource(addrs.ConfigResource{Module: tree.Path, Resource: block.Addr})
	}
	if described != nil && described.Body != nil && described.Type.Grade != provider.Inferred {
		out.SchemaVersion, out.Expressions = described.Type.Version, c.boundOf(described.Body)
	} else {
		out.Expressions = c.bodyOf(block.Body)
	}
	for _, step := range block.Provisioners {
		out.Provisioners = append(out.Provisioners, provisioner{step.Type, c.bodyOf(step.Body)})
	}
	return out
}

func (c configWriter) repetitionOf(written config.Repetition) repetition {
	return repetition{c.expressionOf(written.Count).unlessEmpty(), c.expressionOf(written.ForEach).unlessEmpty()}
}

func (c configWriter) variable(declared *config.Variable) configVariable {
	subject := "var." + declared.Name
	out := configVariable{
		Description: declared.Description, Required: declared.Required(),
		Sensitive: declared.Sensitive, Ephemeral: declared.Ephemeral, Deprecated: declared.Deprecated,
	}
	if declared.Type != cty.DynamicPseudoType {
		var err error
		out.Type, err = declared.Type.MarshalJSON()
		c.fail(subject, err)
	}
	if !declared.Required() {
		out.Default = c.spread(subject, declared.Default).known
	}
	return out
}
