package tfprotov6server

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/items"
	"terraform-provider-custom/schema"
)

// function has one parameter. Terraform calls it on a provider that is not configured, only with a
// known argument, and checks that the same argument always gives the same result.
type function struct {
	signature *tfprotov6.Function
	call      func(argument tftypes.Value) (tftypes.Value, error)
}

var stringList = tftypes.List{ElementType: tftypes.String}

var tagFunctions = map[string]*function{
	"join_tags": {call: items.JoinTags, signature: &tfprotov6.Function{
		Summary:     "Joins tags into one comma-separated string",
		Description: "Keeps the order, trims spaces and drops empty tags. A tag that is null or has a comma in it is an error.",
		Parameters:  []*tfprotov6.FunctionParameter{{Name: "tags", Type: stringList, Description: "A list or set of tags."}},
		Return:      &tfprotov6.FunctionReturn{Type: tftypes.String},
	}},
	"split_tags": {call: items.SplitTags, signature: &tfprotov6.Function{
		Summary:     "Splits a comma-separated string into tags",
		Description: "Keeps the order, trims spaces and drops empty tags. An empty string or null gives an empty list.",
		Parameters:  []*tfprotov6.FunctionParameter{{Name: "tags", Type: tftypes.String, AllowNullValue: true, Description: "Tags, separated by commas."}},
		Return:      &tfprotov6.FunctionReturn{Type: stringList},
	}},
}

// functions are for the tags of an item, which a packed provider does not have.
func (s *Server) functions() map[string]*function {
	if s.provider.Packed() {
		return nil
	}
	return tagFunctions
}

func (s *Server) functionSignatures() map[string]*tfprotov6.Function {
	signatures := map[string]*tfprotov6.Function{}
	for name, f := range s.functions() {
		signatures[name] = f.signature
	}
	return signatures
}

func (s *Server) functionNames() []tfprotov6.FunctionMetadata {
	var names []tfprotov6.FunctionMetadata
	for _, name := range slices.Sorted(maps.Keys(s.functions())) {
		names = append(names, tfprotov6.FunctionMetadata{Name: name})
	}
	return names
}

// GetFunctions describes the functions. Terraform takes them from GetProviderSchema instead.
func (s *Server) GetFunctions(context.Context, *tfprotov6.GetFunctionsRequest) (*tfprotov6.GetFunctionsResponse, error) {
	return &tfprotov6.GetFunctionsResponse{Functions: s.functionSignatures()}, nil
}

// CallFunction reports a failure as one text, which Terraform puts into a sentence of its own. The
// reply has no diagnostics.
func (s *Server) CallFunction(ctx context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	resp := &tfprotov6.CallFunctionResponse{}
	for _, failure := range s.answer(ctx, func() error { return s.callFunction(req, resp) }) {
		resp.Error = &tfprotov6.FunctionError{Text: failure.Summary + ": " + failure.Detail}
	}
	return resp, nil
}

func (s *Server) callFunction(req *tfprotov6.CallFunctionRequest, resp *tfprotov6.CallFunctionResponse) error {
	f := s.functions()[req.Name]
	if f == nil || len(req.Arguments) != 1 {
		return &schema.Problem{Summary: "No such function", Detail: fmt.Sprintf("the provider has no %q with %d arguments", req.Name, len(req.Arguments))}
	}
	argument, err := decodeArgument(req.Arguments[0], f.signature.Parameters[0].Type)
	if err != nil {
		return err
	}
	result, badArgument := f.call(argument)
	if badArgument != nil {
		resp.Error = &tfprotov6.FunctionError{Text: badArgument.Error(), FunctionArgument: new(int64(0))}
	} else {
		var wire tfprotov6.DynamicValue
		wire, err = tfprotov6.NewDynamicValue(f.signature.Return.Type, result)
		resp.Result = &wire
	}
	return err
}

// decodeArgument takes no bytes at all for null, which is how OpenTofu sends it.
func decodeArgument(wire *tfprotov6.DynamicValue, typ tftypes.Type) (tftypes.Value, error) {
	if wire == nil || len(wire.MsgPack)+len(wire.JSON) == 0 {
		return tftypes.NewValue(typ, nil), nil
	}
	return wire.Unmarshal(typ)
}
