package trace_test

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestValues(t *testing.T) {
	number := func(n *big.Float) map[string]tftypes.Value {
		return map[string]tftypes.Value{"size": tftypes.NewValue(tftypes.Number, n)}
	}
	for name, test := range map[string]struct {
		value           *tfprotov6.DynamicValue
		attribute, want string
	}{
		"null":                {wire(t, `{}`, nil), "id", `null`},
		"unknown":             {wire(t, `{}`, map[string]tftypes.Value{"id": tftypes.NewValue(tftypes.String, tftypes.UnknownValue)}), "id", `{"$":"unknown"}`},
		"a map like a marker": {wire(t, `{"labels":{"$":"unknown","$$a":"b"}}`, nil), "labels", `{"$$":"unknown","$$$a":"b"}`},
		"an empty map":        {wire(t, `{"labels":{}}`, nil), "labels", `{}`},
		"past float64":        {wire(t, `{"size":9007199254740993}`, nil), "size", `9007199254740993`},
		"past int64":          {wire(t, `{"size":123456789012345678901234567890}`, nil), "size", `123456789012345678901234567890`},
		"a decimal":           {wire(t, `{"size":0.1000000000000000000000001}`, nil), "size", `0.1000000000000000000000001`},
		"sent as a float":     {wire(t, `{"size":0.000000000931322574615478515625}`, nil), "size", `0.000000000931322574615478515625`},
		"infinity":            {wire(t, `{}`, number(big.NewFloat(math.Inf(-1)))), "size", `{"$":"-infinity"}`},
		"any":                 {wire(t, `{"extra":{"type":["tuple",["bool","string"]],"value":[true,"a"]}}`, nil), "extra", `[true,"a"]`},
		"a set in order":      {wire(t, `{"set":[{"label":"b"},{"label":"a"}]}`, nil), "set", `[{"key":null,"label":"a"},{"key":null,"label":"b"}]`},
	} {
		t.Run(name, func(t *testing.T) {
			call := start(t, planning(tfprotov6.PlanResourceChangeResponse{})).plan(tfprotov6.PlanResourceChangeRequest{Config: test.value})
			assert.Equal(t, test.want, at(t, call.Request, "config", test.attribute))
		})
	}
}

func TestAValueThatCannotBeDecodedIsWithheld(t *testing.T) {
	r := start(t, planning(tfprotov6.PlanResourceChangeResponse{}))
	call := r.plan(tfprotov6.PlanResourceChangeRequest{Config: &tfprotov6.DynamicValue{MsgPack: []byte("\xa4hush")}})
	assert.Equal(t, `{"config":{"$":"withheld"}}`, at(t, call.Request))
}

func TestACallWithoutAResponseIsRecorded(t *testing.T) {
	request := &tfprotov6.PlanResourceChangeRequest{TypeName: thing, Config: wire(t, `{"id":"t1","password":"hush"}`, nil)}

	failure := errors.New("hush went wrong")
	r := start(t, planner{plan: func(context.Context) (*tfprotov6.PlanResourceChangeResponse, error) { return nil, failure }})
	response, err := r.PlanResourceChange(t.Context(), request)
	assert.Nil(t, response)
	assert.Same(t, failure, err)
	assert.Equal(t, "(sensitive) went wrong", r.calls()[0].Error)

	r = start(t, planner{plan: func(context.Context) (*tfprotov6.PlanResourceChangeResponse, error) { panic("its own") }})
	assert.PanicsWithValue(t, "its own", func() { _, _ = r.PlanResourceChange(t.Context(), request) })
	assert.Equal(t, "the provider crashed during this call", r.calls()[0].Error)
	assert.Equal(t, `"t1"`, at(t, r.calls()[0].Request, "config", "id"))
}

func TestAServerWithoutListsSaysSo(t *testing.T) {
	_, err := start(t, fake{}).ListResource(t.Context(), &tfprotov6.ListResourceRequest{TypeName: thing})
	assert.ErrorContains(t, err, "does not serve *tfprotov6.ListResourceRequest")
}

func TestAListStreamsAndIsRecordedWhenItIsAbandoned(t *testing.T) {
	produced := 0
	r := start(t, blabber{fill: func(response any) {
		response.(*tfprotov6.ListResourceServerStream).Results = func(yield func(tfprotov6.ListResourceResult) bool) {
			for produced++; yield(tfprotov6.ListResourceResult{}); produced++ {
			}
		}
	}})
	stream, err := r.ListResource(t.Context(), &tfprotov6.ListResourceRequest{TypeName: thing})
	require.NoError(t, err)
	received := 0
	for range stream.Results {
		received++
		require.Equal(t, received, produced, "a result is passed on before the next is asked for")
		if received == 1200 {
			break
		}
	}
	calls := r.calls()
	require.Len(t, calls, 1)
	assert.Len(t, calls[0].Events, 1000)
	assert.Equal(t, 200, calls[0].MoreEvents)
	assert.False(t, calls[0].Failed())
}

func TestAnActionsEventsAreRecorded(t *testing.T) {
	events := []tfprotov6.InvokeActionEvent{
		{Type: tfprotov6.ProgressInvokeActionEventType{Message: "Sending hush"}},
		{Type: tfprotov6.CompletedInvokeActionEventType{Diagnostics: []*tfprotov6.Diagnostic{{Severity: tfprotov6.DiagnosticSeverityError, Summary: "Refused"}}}},
	}
	r := start(t, blabber{fill: func(response any) { response.(*tfprotov6.InvokeActionServerStream).Events = slices.Values(events) }})
	stream, err := r.InvokeAction(t.Context(), &tfprotov6.InvokeActionRequest{ActionType: thing, Config: wire(t, `{"token_wo":"hush"}`, nil)})
	require.NoError(t, err)
	assert.Equal(t, events, slices.Collect(stream.Events))
	call := r.calls()[0]
	assert.Equal(t, `[{"progress":"Sending (sensitive)"},{"completed":true}]`, at(t, call.Events))
	assert.True(t, call.Failed())
}

func BenchmarkRecordAPlan(b *testing.B) {
	value := wire(b, secretThing, nil)
	r := start(b, planning(tfprotov6.PlanResourceChangeResponse{PlannedState: value}))
	request := &tfprotov6.PlanResourceChangeRequest{TypeName: thing, PriorState: value, Config: value, ProposedNewState: value}
	for b.Loop() {
		_, err := r.PlanResourceChange(b.Context(), request)
		require.NoError(b, err)
	}
}
