package trace

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// GetMetadata records the call.
func (s *Server) GetMetadata(ctx context.Context, req *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error) {
	return unary(ctx, s, "GetMetadata", "", req, s.inner.GetMetadata, func(l *line, resp *tfprotov6.GetMetadataResponse) {
		l.capabilities(resp.ServerCapabilities)
		l.diagnose(nil, resp.Diagnostics)
	})
}

// GetProviderSchema records an outline of the schemas, or reports that the trace cannot be opened.
func (s *Server) GetProviderSchema(ctx context.Context, req *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	if s.file == nil {
		return &tfprotov6.GetProviderSchemaResponse{Diagnostics: []*tfprotov6.Diagnostic{s.cannotOpen()}}, nil
	}
	return unary(ctx, s, "GetProviderSchema", "", req, s.inner.GetProviderSchema, func(l *line, resp *tfprotov6.GetProviderSchemaResponse) {
		l.capabilities(resp.ServerCapabilities)
		l.Response["provider"] = l.provider.outline()
		for name, shapes := range map[string]map[string]*shape{
			"resource_schemas": l.resources, "data_source_schemas": l.dataSources, "ephemeral_resource_schemas": l.ephemerals,
			"list_resource_schemas": l.lists, "action_schemas": l.actions, "state_store_schemas": l.stateStores,
		} {
			if len(shapes) > 0 {
				l.Response[name] = outlines(shapes)
			}
		}
		l.functionNames(resp.Functions)
		l.diagnose(nil, resp.Diagnostics)
	})
}

func (l *line) capabilities(c *tfprotov6.ServerCapabilities) {
	if c != nil {
		l.Response["server_capabilities"] = map[string]any{
			"get_provider_schema_optional": c.GetProviderSchemaOptional, "plan_destroy": c.PlanDestroy,
			"move_resource_state": c.MoveResourceState, "generate_resource_config": c.GenerateResourceConfig,
		}
	}
}

// GetResourceIdentitySchemas records an outline of the schemas.
func (s *Server) GetResourceIdentitySchemas(ctx context.Context, req *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return unary(ctx, s, "GetResourceIdentitySchemas", "", req, s.inner.GetResourceIdentitySchemas, func(l *line, resp *tfprotov6.GetResourceIdentitySchemasResponse) {
		l.Response["identity_schemas"] = outlines(l.identities)
		l.diagnose(nil, resp.Diagnostics)
	})
}

// ValidateProviderConfig records the call.
func (s *Server) ValidateProviderConfig(ctx context.Context, req *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return unary(ctx, s, "ValidateProviderConfig", "", req, s.inner.ValidateProviderConfig, func(l *line, resp *tfprotov6.ValidateProviderConfigResponse) {
		l.request.value("config", l.provider, req.Config)
		l.keepCredentials()
		l.diagnose(l.provider, resp.Diagnostics)
	})
}

// ConfigureProvider records the call.
func (s *Server) ConfigureProvider(ctx context.Context, req *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	return unary(ctx, s, "ConfigureProvider", "", req, s.inner.ConfigureProvider, func(l *line, resp *tfprotov6.ConfigureProviderResponse) {
		l.request.text("terraform_version", req.TerraformVersion)
		l.request.value("config", l.provider, req.Config)
		l.request.flag("deferral_allowed", req.ClientCapabilities != nil && req.ClientCapabilities.DeferralAllowed)
		l.keepCredentials()
		l.diagnose(l.provider, resp.Diagnostics)
	})
}

// StopProvider records the call.
func (s *Server) StopProvider(ctx context.Context, req *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	return unary(ctx, s, "StopProvider", "", req, s.inner.StopProvider, func(l *line, resp *tfprotov6.StopProviderResponse) {
		l.response.text("error", resp.Error)
	})
}

// GetFunctions records the functions' names.
func (s *Server) GetFunctions(ctx context.Context, req *tfprotov6.GetFunctionsRequest) (*tfprotov6.GetFunctionsResponse, error) {
	return unary(ctx, s, "GetFunctions", "", req, s.inner.GetFunctions, func(l *line, resp *tfprotov6.GetFunctionsResponse) {
		l.functionNames(resp.Functions)
		l.diagnose(nil, resp.Diagnostics)
	})
}

func (l *line) functionNames(functions map[string]*tfprotov6.Function) {
	if len(functions) > 0 {
		l.Response["functions"] = slices.Sorted(maps.Keys(functions))
	}
}

// CallFunction records the call. A function's error is recorded as a diagnostic.
func (s *Server) CallFunction(ctx context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	return unary(ctx, s, "CallFunction", req.Name, req, s.inner.CallFunction, func(l *line, resp *tfprotov6.CallFunctionResponse) {
		function, arguments := l.functions[req.Name], make([]any, len(req.Arguments))
		for i, wire := range req.Arguments {
			argument := l.message()
			argument.value("value", parameterShape(function, i), wire)
			arguments[i] = argument.fields["value"]
		}
		l.Request["arguments"] = arguments
		if function != nil && function.Return != nil {
			l.response.value("result", &shape{typ: function.Return.Type}, resp.Result)
		}
		if resp.Error != nil {
			l.diagnose(nil, []*tfprotov6.Diagnostic{{Severity: tfprotov6.DiagnosticSeverityError, Summary: resp.Error.Text}})
		}
	})
}

func parameterShape(function *tfprotov6.Function, i int) *shape {
	switch {
	case function == nil:
	case i < len(function.Parameters):
		return &shape{typ: function.Parameters[i].Type}
	case function.VariadicParameter != nil:
		return &shape{typ: function.VariadicParameter.Type}
	}
	return nil
}
