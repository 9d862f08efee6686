package trace

import (
	"reflect"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// rpc says how to describe the calls of one RPC.
type rpc struct {
	request, response reflect.Type
	describe          func(l *line, request any, responses []any)
}

var rpcs = map[string]rpc{
	"GetMetadata":                     single((*line).getMetadata),
	"GetProviderSchema":               single((*line).getProviderSchema),
	"GetResourceIdentitySchemas":      single((*line).getResourceIdentitySchemas),
	"ValidateProviderConfig":          single((*line).validateProviderConfig),
	"ConfigureProvider":               single((*line).configureProvider),
	"StopProvider":                    single((*line).stopProvider),
	"GetFunctions":                    single((*line).getFunctions),
	"CallFunction":                    single((*line).callFunction),
	"ValidateResourceConfig":          single((*line).validateResourceConfig),
	"UpgradeResourceState":            single((*line).upgradeResourceState),
	"UpgradeResourceIdentity":         single((*line).upgradeResourceIdentity),
	"ReadResource":                    single((*line).readResource),
	"PlanResourceChange":              single((*line).planResourceChange),
	"ApplyResourceChange":             single((*line).applyResourceChange),
	"ImportResourceState":             single((*line).importResourceState),
	"MoveResourceState":               single((*line).moveResourceState),
	"GenerateResourceConfig":          single((*line).generateResourceConfig),
	"ValidateDataResourceConfig":      single((*line).validateDataResourceConfig),
	"ReadDataSource":                  single((*line).readDataSource),
	"ValidateEphemeralResourceConfig": single((*line).validateEphemeralResourceConfig),
	"OpenEphemeralResource":           single((*line).openEphemeralResource),
	"RenewEphemeralResource":          single((*line).renewEphemeralResource),
	"CloseEphemeralResource":          single((*line).closeEphemeralResource),
	"ValidateListResourceConfig":      single((*line).validateListResourceConfig),
	"ListResource":                    stream((*line).listResource),
	"ValidateActionConfig":            single((*line).validateActionConfig),
	"PlanAction":                      single((*line).planAction),
	"InvokeAction":                    stream((*line).invokeAction),
	"ValidateStateStoreConfig":        single((*line).validateStateStoreConfig),
	"ConfigureStateStore":             single((*line).configureStateStore),
	"ReadStateBytes":                  single((*line).readStateBytes),
	"WriteStateBytes":                 single((*line).writeStateBytes),
	"GetStates":                       single((*line).getStates),
	"DeleteState":                     single((*line).deleteState),
	"LockState":                       single((*line).lockState),
	"UnlockState":                     single((*line).unlockState),
}

// Messages returns the types, in package tfprotov6, of an RPC's request and of its response or
// event. Both are nil for an RPC that this release does not know.
func Messages(name string) (request, response reflect.Type) {
	return rpcs[name].request, rpcs[name].response
}

// single is an RPC that has one response. Where there is none, describe gets an empty one.
func single[Request, Response any](describe func(*line, *Request, *Response)) rpc {
	return rpc{reflect.TypeFor[Request](), reflect.TypeFor[Response](), func(l *line, request any, responses []any) {
		if len(responses) == 0 {
			describe(l, request.(*Request), new(Response))
			l.Response = nil
			return
		}
		describe(l, request.(*Request), responses[0].(*Response))
	}}
}

func stream[Request, Event any](describe func(*line, *Request, []Event)) rpc {
	return rpc{reflect.TypeFor[Request](), reflect.TypeFor[Event](), func(l *line, request any, responses []any) {
		events := make([]Event, len(responses))
		for i, event := range responses {
			events[i] = *event.(*Event)
		}
		describe(l, request.(*Request), events)
	}}
}

// typeName finds the resource type, action or function that a request is about.
func typeName(request any) string {
	switch request := request.(type) {
	case *tfprotov6.MoveResourceStateRequest:
		return request.TargetTypeName
	case *tfprotov6.CallFunctionRequest:
		return request.Name
	}
	for _, name := range []string{"TypeName", "ActionType"} {
		if field := reflect.ValueOf(request).Elem().FieldByName(name); field.IsValid() {
			return field.String()
		}
	}
	return ""
}

// alwaysKept reports whether an event tells how a stream went, and so is recorded however late it comes.
func alwaysKept(event any) bool {
	switch event := event.(type) {
	case *tfprotov6.ListResourceResult:
		return len(event.Diagnostics) > 0
	case *tfprotov6.InvokeActionEvent:
		_, completed := event.Type.(tfprotov6.CompletedInvokeActionEventType)
		return completed
	}
	return false
}
