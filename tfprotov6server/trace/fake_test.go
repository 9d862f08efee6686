package trace_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/stretchr/testify/require"

	"terraform-provider-custom/tfprotov6server/trace"
	"terraform-provider-custom/tfprotov6server/trace/record"
)

const thing = "other_thing"

func nested(name string, nesting tfprotov6.SchemaObjectNestingMode, more ...*tfprotov6.SchemaAttribute) *tfprotov6.SchemaAttribute {
	return &tfprotov6.SchemaAttribute{Name: name, Optional: true, NestedType: &tfprotov6.SchemaObject{Nesting: nesting, Attributes: append(more, pair...)}}
}

var pair = []*tfprotov6.SchemaAttribute{{Name: "label", Type: tftypes.String}, {Name: "key", Type: tftypes.String, Sensitive: true}}

// thingSchema has a secret in every place where a schema can put one.
var thingSchema = &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{
	Attributes: []*tfprotov6.SchemaAttribute{
		{Name: "id", Type: tftypes.String, Computed: true},
		{Name: "size", Type: tftypes.Number, Optional: true},
		{Name: "labels", Type: tftypes.Map{ElementType: tftypes.String}, Optional: true},
		{Name: "extra", Type: tftypes.DynamicPseudoType, Optional: true},
		{Name: "password", Type: tftypes.String, Optional: true, Sensitive: true},
		{Name: "headers", Type: tftypes.Map{ElementType: tftypes.String}, Optional: true, Sensitive: true},
		{Name: "token_wo", Type: tftypes.String, Optional: true, WriteOnly: true},
		nested("single", tfprotov6.SchemaObjectNestingModeSingle),
		nested("set", tfprotov6.SchemaObjectNestingModeSet),
		nested("map", tfprotov6.SchemaObjectNestingModeMap, nested("list", tfprotov6.SchemaObjectNestingModeList)),
	},
	BlockTypes: []*tfprotov6.SchemaNestedBlock{
		{TypeName: "block", Nesting: tfprotov6.SchemaNestedBlockNestingModeList, Block: &tfprotov6.SchemaBlock{Attributes: pair}},
	},
}}

// secretThing has "hush" in each secret. The map's key "label" is also the name of a plain attribute.
const secretThing = `{"id":"t1","password":"hush-1","headers":{"hush-2":"hush-3"},"token_wo":"hush-4",
	"single":{"label":"a","key":"hush-5"},"set":[{"label":"b","key":"hush-6"}],
	"map":{"label":{"list":[{"label":"c","key":"hush-7"}],"key":"hush-8"}},"block":[{"label":"d","key":"hush-9"}]}`

var identitySchema = &tfprotov6.ResourceIdentitySchema{IdentityAttributes: []*tfprotov6.ResourceIdentitySchemaAttribute{
	{Name: "id", Type: tftypes.String}, {Name: "password", Type: tftypes.String},
}}

// fake is somebody else's provider, with one schema for everything. A test embeds it and adds the
// RPCs that it calls; any other panics.
type fake struct{ tfprotov6.ProviderServer }

func (fake) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	all := map[string]*tfprotov6.Schema{thing: thingSchema}
	return &tfprotov6.GetProviderSchemaResponse{
		Provider: thingSchema, ProviderMeta: thingSchema, ResourceSchemas: all, DataSourceSchemas: all, EphemeralResourceSchemas: all,
		ListResourceSchemas: all, StateStoreSchemas: all, ActionSchemas: map[string]*tfprotov6.ActionSchema{thing: {Schema: thingSchema}},
	}, nil
}

func (fake) GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov6.GetResourceIdentitySchemasResponse{IdentitySchemas: map[string]*tfprotov6.ResourceIdentitySchema{thing: identitySchema}}, nil
}

// planner answers every plan with what its function returns.
type planner struct {
	fake
	plan func(context.Context) (*tfprotov6.PlanResourceChangeResponse, error)
}

func (p planner) PlanResourceChange(ctx context.Context, _ *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	return p.plan(ctx)
}

func (planner) ConfigureProvider(context.Context, *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	return &tfprotov6.ConfigureProviderResponse{}, nil
}

func planning(response tfprotov6.PlanResourceChangeResponse) planner {
	return planner{plan: func(context.Context) (*tfprotov6.PlanResourceChangeResponse, error) { return new(response), nil }}
}

// wire encodes a thing as Terraform does. The attributes in more replace those of the JSON.
func wire(t testing.TB, text string, more map[string]tftypes.Value) *tfprotov6.DynamicValue {
	t.Helper()
	v, err := tfprotov6.RawState{JSON: []byte(text)}.Unmarshal(thingSchema.ValueType())
	require.NoError(t, err)
	var attributes map[string]tftypes.Value
	require.NoError(t, v.As(&attributes))
	for name, value := range more {
		attributes[name] = value
	}
	encoded, err := tfprotov6.NewDynamicValue(thingSchema.ValueType(), v)
	require.NoError(t, err)
	return &encoded
}

// recording is a wrapped server and its file.
type recording struct {
	*trace.Server
	t    testing.TB
	path string
}

func start(t testing.TB, inner tfprotov6.ProviderServer, credentials ...string) recording {
	return startAt(t, inner, filepath.Join(t.TempDir(), "trace.jsonl"), credentials...)
}

func startAt(t testing.TB, inner tfprotov6.ProviderServer, path string, credentials ...string) recording {
	server := trace.Wrap(inner, trace.Options{Path: path, Setting: "THE_SETTING", Credentials: credentials})
	t.Cleanup(func() { _ = server.Close() }) // One test has closed it already.
	return recording{server, t, path}
}

func (r recording) text() string {
	text, err := os.ReadFile(r.path)
	require.NoError(r.t, err)
	return string(text)
}

func (r recording) calls() (calls []record.Call) {
	for line := range strings.Lines(r.text()) {
		if line != "\n" {
			decoder := json.NewDecoder(strings.NewReader(line))
			decoder.UseNumber()
			calls = append(calls, record.Call{})
			require.NoError(r.t, decoder.Decode(&calls[len(calls)-1]))
		}
	}
	return calls
}

// plan makes one call, and returns its line.
func (r recording) plan(request tfprotov6.PlanResourceChangeRequest) record.Call {
	request.TypeName = thing
	_, err := r.PlanResourceChange(r.t.Context(), &request)
	require.NoError(r.t, err)
	calls := r.calls()
	return calls[len(calls)-1]
}

// at gives the JSON at a path of keys.
func at(t *testing.T, value any, path ...string) string {
	t.Helper()
	for _, key := range path {
		require.Contains(t, value, key)
		if fields, ok := value.(record.Fields); ok {
			value = map[string]any(fields)
		}
		value = value.(map[string]any)[key]
	}
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}
