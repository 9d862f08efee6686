package trace_test

import (
	"iter"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-custom/tfprotov6server/trace"
)

// filler sets the fields of any request or response by their types, so that it also fills those
// that a later version of the protocol adds.
func filler(t *testing.T) func(any) {
	secret := wire(t, secretThing, nil) // once, since the order of a map's bytes is random
	var fill func(message any)
	fill = func(message any) {
		fields := reflect.ValueOf(message).Elem()
		for i := range fields.NumField() {
			switch field := fields.Field(i).Addr().Interface().(type) {
			case *string:
				if name := fields.Type().Field(i).Name; strings.HasSuffix(name, "TypeName") || name == "ActionType" {
					*field = thing
				} else if name == "ID" || name == "DisplayName" {
					*field = "t1/hush-1"
				}
			case *[]byte:
				*field = []byte("hush-private")
			case **tfprotov6.DynamicValue:
				*field = secret
			case *[]*tfprotov6.DynamicValue:
				*field = append(*field, secret)
			case **tfprotov6.RawState:
				*field = &tfprotov6.RawState{JSON: []byte(secretThing)}
			case **tfprotov6.ResourceIdentityData:
				*field = &tfprotov6.ResourceIdentityData{IdentityData: &tfprotov6.DynamicValue{JSON: []byte(`{"id":"t1","password":"hush-1"}`)}}
			case *[]*tfprotov6.ImportedResource:
				*field = append(*field, &tfprotov6.ImportedResource{})
				fill((*field)[0])
			case *[]*tfprotov6.Diagnostic:
				*field = append(*field, &tfprotov6.Diagnostic{Summary: "It failed"})
			case *iter.Seq[tfprotov6.ListResourceResult]:
				result := tfprotov6.ListResourceResult{}
				fill(&result)
				*field = slices.Values([]tfprotov6.ListResourceResult{result})
			}
		}
	}
	return fill
}

func TestEveryRPCPassesThroughAndIsMasked(t *testing.T) {
	fill, count := filler(t), 0
	for method := range reflect.TypeFor[*trace.Server]().Methods() {
		if method.Name == "Close" {
			continue
		}
		count++
		t.Run(method.Name, func(t *testing.T) {
			inner := blabber{fill: fill}
			r := start(t, inner)
			request := reflect.New(method.Type.In(2).Elem())
			fill(request.Interface())
			arguments := []reflect.Value{reflect.ValueOf(t.Context()), request}
			results := reflect.ValueOf(r.Server).MethodByName(method.Name).Call(arguments)
			require.Nil(t, results[1].Interface())
			if stream, ok := results[0].Interface().(*tfprotov6.ListResourceServerStream); ok {
				require.Len(t, slices.Collect(stream.Results), 1)
			} else {
				direct := reflect.ValueOf(inner).MethodByName(method.Name).Call(arguments)[0]
				assert.Equal(t, direct.Interface(), results[0].Interface())
			}

			calls := r.calls()
			require.Len(t, calls, 1)
			assert.Equal(t, method.Name, calls[0].RPC)
			assert.NotContains(t, r.text(), "hush")
			if request.Elem().FieldByName("Config").IsValid() {
				assert.Equal(t, `"a"`, at(t, calls[0].Request, "config", "single", "label"), "what is not secret shows")
			}
		})
	}
	assert.Equal(t, 36, count)
}

func TestMasksAtAnyDepth(t *testing.T) {
	call := start(t, planning(tfprotov6.PlanResourceChangeResponse{})).plan(tfprotov6.PlanResourceChangeRequest{Config: wire(t, secretThing, nil)})
	assert.JSONEq(t, strings.ReplaceAll(`{
		"id": "t1", "size": null, "labels": null, "extra": null, "password": S, "headers": S, "token_wo": {"$": "write-only"},
		"single": {"label": "a", "key": S}, "set": [{"label": "b", "key": S}], "block": [{"label": "d", "key": S}],
		"map": {"label": {"label": null, "key": S, "list": [{"label": "c", "key": S}]}}
	}`, "S", `{"$": "sensitive"}`), at(t, call.Request, "config"))
}

func TestASecretShowsThatItChanged(t *testing.T) {
	r := start(t, planning(tfprotov6.PlanResourceChangeResponse{PlannedState: wire(t, `{"password":"b"}`, nil)}))
	call := r.plan(tfprotov6.PlanResourceChangeRequest{
		PriorState: wire(t, `{"password":"a"}`, nil), Config: wire(t, `{"password":"b"}`, nil),
		ProposedNewState: wire(t, `{}`, map[string]tftypes.Value{"password": tftypes.NewValue(tftypes.String, tftypes.UnknownValue)}),
	})
	assert.Equal(t, `{"$":"sensitive"}`, at(t, call.Request, "prior_state", "password"))
	assert.Equal(t, `{"$":"sensitive","variant":2}`, at(t, call.Request, "config", "password"))
	assert.Equal(t, `{"$":"sensitive","variant":2}`, at(t, call.Response, "planned_state", "password"))
	assert.Equal(t, `{"$":"unknown"}`, at(t, call.Request, "proposed_new_state", "password"))
}

func TestPathsStopAtSetsAndSecrets(t *testing.T) {
	root := tftypes.NewAttributePath()
	intoSet := root.WithAttributeName("set").WithElementKeyValue(tftypes.NewValue(tftypes.String, "hush")).WithAttributeName("key")
	r := start(t, planning(tfprotov6.PlanResourceChangeResponse{
		RequiresReplace: []*tftypes.AttributePath{
			intoSet, root.WithAttributeName("headers").WithElementKeyString("hush"),
			root.WithAttributeName("map").WithElementKeyString("x").WithAttributeName("list").WithElementKeyInt(1).WithAttributeName("key"),
		},
		Diagnostics: []*tfprotov6.Diagnostic{{Severity: tfprotov6.DiagnosticSeverityWarning, Summary: "Odd", Attribute: intoSet}},
	}))
	call := r.plan(tfprotov6.PlanResourceChangeRequest{})
	assert.Equal(t, `[["set"],["headers"],["map","x","list",1,"key"]]`, at(t, call.Response, "requires_replace"))
	assert.Equal(t, `[{"severity":"warning","summary":"Odd","path":["set"]}]`, at(t, call.Diagnostics))
}

func TestCopiesOfSecretsAreMasked(t *testing.T) {
	inner := planning(tfprotov6.PlanResourceChangeResponse{
		PlannedState:   wire(t, `{"id":"of hush/one","labels":{"url":"https://user:hush@p@example.com/a@b"}}`, nil),
		PlannedPrivate: []byte(`{"seen":["hush-env"]}`),
		Diagnostics:    []*tfprotov6.Diagnostic{{Summary: "No hush%2Fone", Detail: "hush-header, and 1 is short"}},
	})
	r := start(t, inner, "hush-env\n")
	_, err := r.ConfigureProvider(t.Context(), &tfprotov6.ConfigureProviderRequest{Config: wire(t, `{"headers":{"A":"Bearer hush-header","B":"1"}}`, nil)})
	require.NoError(t, err)
	call := r.plan(tfprotov6.PlanResourceChangeRequest{Config: wire(t, `{"token_wo":"hush/one"}`, nil)})

	assert.NotContains(t, r.text(), "hush")
	assert.Equal(t, `"of (sensitive)"`, at(t, call.Response, "planned_state", "id"))
	assert.Equal(t, `"https://(sensitive)@example.com/a@b"`, at(t, call.Response, "planned_state", "labels", "url"))
	assert.Equal(t, `{"seen":["(sensitive)"]}`, at(t, call.Response, "planned_private"))
	assert.Equal(t, "(sensitive), and 1 is short", call.Diagnostics[0].Detail)
}

func TestCredentialsInTheProvidersURLsAreMasked(t *testing.T) {
	for url, want := range map[string]string{
		"https://me:hush/1@example.com/v1": "https://(sensitive)@example.com/v1",
		"me:hush@example.com":              "(sensitive)@example.com",
		"https://example.com/t?key=hush":   "https://example.com/t?(sensitive)",
		"https://example.com:8443/v1":      "https://example.com:8443/v1",
	} {
		r := start(t, quiet)
		_, err := r.ConfigureProvider(t.Context(), &tfprotov6.ConfigureProviderRequest{Config: wire(t, `{"id":"`+url+`"}`, nil)})
		require.NoError(t, err)
		assert.Equal(t, `"`+want+`"`, at(t, r.calls()[0].Request, "config", "id"))
	}
}

func TestStoredStateShowsOnlyWhatTheSchemaVouchesFor(t *testing.T) {
	r := start(t, blabber{fill: func(any) {}})
	stored := &tfprotov6.RawState{JSON: []byte(`{"id":"t1","size":9007199254740993,"password":"hush","removed":"hush","unset":null,
		"single":{"label":"a","removed":"hush"},"labels":["hush"]}`)}
	_, err := r.UpgradeResourceState(t.Context(), &tfprotov6.UpgradeResourceStateRequest{TypeName: thing, RawState: stored})
	require.NoError(t, err)
	_, err = r.UpgradeResourceState(t.Context(), &tfprotov6.UpgradeResourceStateRequest{TypeName: thing, RawState: &tfprotov6.RawState{Flatmap: map[string]string{"id": "hush"}}})
	require.NoError(t, err)
	_, err = r.MoveResourceState(t.Context(), &tfprotov6.MoveResourceStateRequest{
		TargetTypeName: thing, SourceTypeName: thing, SourcePrivate: []byte(`{"body":"hush"}`), SourceState: &tfprotov6.RawState{JSON: []byte(`{"id":"hush","unset":null}`)},
	})
	require.NoError(t, err)
	_, err = r.ReadResource(t.Context(), &tfprotov6.ReadResourceRequest{TypeName: "not_in_the_schema", CurrentState: wire(t, secretThing, nil)})
	require.NoError(t, err)

	calls, withheld := r.calls(), `{"$":"withheld"}`
	assert.NotContains(t, r.text(), "hush")
	assert.Equal(t, strings.ReplaceAll(`{"id":"t1","labels":W,"password":{"$":"sensitive"},"removed":W,"single":W,"size":9007199254740993,"unset":null}`, "W", withheld),
		at(t, calls[0].Request, "raw_state"))
	assert.Equal(t, withheld, at(t, calls[1].Request, "raw_state"))
	assert.Equal(t, `{"id":`+withheld+`,"unset":null}`, at(t, calls[2].Request, "source_state"))
	assert.Equal(t, withheld, at(t, calls[3].Request, "current_state"))
}
