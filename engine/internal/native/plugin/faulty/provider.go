package faulty

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	dataschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// faultyProvider has the resource types faulty_thing and faulty_other, the data source faulty_lookup
// and the function shout. Its one argument, region, shows in each thing that it creates.
type faultyProvider struct {
	home     cloud
	protocol int
}

func (*faultyProvider) Metadata(_ context.Context, _ provider.MetadataRequest, response *provider.MetadataResponse) {
	response.TypeName = "faulty"
}

func (*faultyProvider) Schema(_ context.Context, _ provider.SchemaRequest, response *provider.SchemaResponse) {
	response.Schema.Attributes = map[string]schema.Attribute{"region": schema.StringAttribute{Optional: true}}
}

func (*faultyProvider) Configure(ctx context.Context, request provider.ConfigureRequest, response *provider.ConfigureResponse) {
	var region types.String
	response.Diagnostics = request.Config.GetAttribute(ctx, path.Root("region"), &region)
	response.ResourceData = region
}

func (p *faultyProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return &thing{faultyProvider: p, typeName: "faulty_thing"} },
		func() resource.Resource { return &thing{faultyProvider: p, typeName: "faulty_other"} },
	}
}

func (p *faultyProvider) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{func() datasource.DataSource { return lookup{p.home} }}
}

func (*faultyProvider) Functions(context.Context) []func() function.Function {
	return []func() function.Function{func() function.Function { return shout{} }}
}

// lookup reads the value of the thing with an id.
type lookup struct{ home cloud }

func (lookup) Metadata(_ context.Context, _ datasource.MetadataRequest, response *datasource.MetadataResponse) {
	response.TypeName = "faulty_lookup"
}

func (lookup) Schema(_ context.Context, _ datasource.SchemaRequest, response *datasource.SchemaResponse) {
	response.Schema.Attributes = map[string]dataschema.Attribute{
		"id":    dataschema.StringAttribute{Required: true},
		"value": dataschema.StringAttribute{Computed: true},
	}
}

func (l lookup) Read(ctx context.Context, request datasource.ReadRequest, response *datasource.ReadResponse) {
	var id string
	response.Diagnostics = request.Config.GetAttribute(ctx, path.Root("id"), &id)
	value, exists := l.home.read(id)
	if !exists {
		response.Diagnostics.AddAttributeError(path.Root("id"), "No such thing", id)
	}
	response.Diagnostics.Append(response.State.SetAttribute(ctx, path.Root("value"), value)...)
}

// shout joins its arguments in upper case, and refuses an empty first one.
type shout struct{}

func (shout) Metadata(_ context.Context, _ function.MetadataRequest, response *function.MetadataResponse) {
	response.Name = "shout"
}

func (shout) Definition(_ context.Context, _ function.DefinitionRequest, response *function.DefinitionResponse) {
	response.Definition = function.Definition{
		Parameters:        []function.Parameter{function.StringParameter{Name: "first"}},
		VariadicParameter: function.StringParameter{Name: "more"},
		Return:            function.StringReturn{},
	}
}

func (shout) Run(ctx context.Context, request function.RunRequest, response *function.RunResponse) {
	var first string
	var more []string
	if response.Error = request.Arguments.Get(ctx, &first, &more); first == "" {
		response.Error = function.NewArgumentFuncError(0, "nothing to shout")
		return
	}
	response.Error = response.Result.Set(ctx, strings.ToUpper(first+strings.Join(more, "")))
}
