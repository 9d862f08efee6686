package trace

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// These are the RPCs that a Server only passes on and records. server.go has the others.

// GetMetadata records the call.
func (s *Server) GetMetadata(ctx context.Context, req *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error) {
	return unary(ctx, s, "GetMetadata", req, s.inner.GetMetadata)
}

// GetResourceIdentitySchemas records the call.
func (s *Server) GetResourceIdentitySchemas(ctx context.Context, req *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return unary(ctx, s, "GetResourceIdentitySchemas", req, s.inner.GetResourceIdentitySchemas)
}

// ValidateProviderConfig records the call.
func (s *Server) ValidateProviderConfig(ctx context.Context, req *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return unary(ctx, s, "ValidateProviderConfig", req, s.inner.ValidateProviderConfig)
}

// ConfigureProvider records the call.
func (s *Server) ConfigureProvider(ctx context.Context, req *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	return unary(ctx, s, "ConfigureProvider", req, s.inner.ConfigureProvider)
}

// StopProvider records the call.
func (s *Server) StopProvider(ctx context.Context, req *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	return unary(ctx, s, "StopProvider", req, s.inner.StopProvider)
}

// GetFunctions records the call.
func (s *Server) GetFunctions(ctx context.Context, req *tfprotov6.GetFunctionsRequest) (*tfprotov6.GetFunctionsResponse, error) {
	return unary(ctx, s, "GetFunctions", req, s.inner.GetFunctions)
}

// CallFunction records the call.
func (s *Server) CallFunction(ctx context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	return unary(ctx, s, "CallFunction", req, s.inner.CallFunction)
}

// ValidateResourceConfig records the call.
func (s *Server) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return unary(ctx, s, "ValidateResourceConfig", req, s.inner.ValidateResourceConfig)
}

// UpgradeResourceState records the call.
func (s *Server) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return unary(ctx, s, "UpgradeResourceState", req, s.inner.UpgradeResourceState)
}

// UpgradeResourceIdentity records the call.
func (s *Server) UpgradeResourceIdentity(ctx context.Context, req *tfprotov6.UpgradeResourceIdentityRequest) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	return unary(ctx, s, "UpgradeResourceIdentity", req, s.inner.UpgradeResourceIdentity)
}

// ReadResource records the call.
func (s *Server) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return unary(ctx, s, "ReadResource", req, s.inner.ReadResource)
}

// ImportResourceState records the call.
func (s *Server) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	return unary(ctx, s, "ImportResourceState", req, s.inner.ImportResourceState)
}

// MoveResourceState records the call.
func (s *Server) MoveResourceState(ctx context.Context, req *tfprotov6.MoveResourceStateRequest) (*tfprotov6.MoveResourceStateResponse, error) {
	return unary(ctx, s, "MoveResourceState", req, s.inner.MoveResourceState)
}

// GenerateResourceConfig records the call.
func (s *Server) GenerateResourceConfig(ctx context.Context, req *tfprotov6.GenerateResourceConfigRequest) (*tfprotov6.GenerateResourceConfigResponse, error) {
	return unary(ctx, s, "GenerateResourceConfig", req, s.inner.GenerateResourceConfig)
}

// ValidateDataResourceConfig records the call.
func (s *Server) ValidateDataResourceConfig(ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return unary(ctx, s, "ValidateDataResourceConfig", req, s.inner.ValidateDataResourceConfig)
}

// ReadDataSource records the call.
func (s *Server) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	return unary(ctx, s, "ReadDataSource", req, s.inner.ReadDataSource)
}

// ValidateEphemeralResourceConfig records the call.
func (s *Server) ValidateEphemeralResourceConfig(ctx context.Context, req *tfprotov6.ValidateEphemeralResourceConfigRequest) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	return unary(ctx, s, "ValidateEphemeralResourceConfig", req, s.inner.ValidateEphemeralResourceConfig)
}

// OpenEphemeralResource records the call.
func (s *Server) OpenEphemeralResource(ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	return unary(ctx, s, "OpenEphemeralResource", req, s.inner.OpenEphemeralResource)
}

// RenewEphemeralResource records the call.
func (s *Server) RenewEphemeralResource(ctx context.Context, req *tfprotov6.RenewEphemeralResourceRequest) (*tfprotov6.RenewEphemeralResourceResponse, error) {
	return unary(ctx, s, "RenewEphemeralResource", req, s.inner.RenewEphemeralResource)
}

// CloseEphemeralResource records the call.
func (s *Server) CloseEphemeralResource(ctx context.Context, req *tfprotov6.CloseEphemeralResourceRequest) (*tfprotov6.CloseEphemeralResourceResponse, error) {
	return unary(ctx, s, "CloseEphemeralResource", req, s.inner.CloseEphemeralResource)
}

// ValidateListResourceConfig records the call.
func (s *Server) ValidateListResourceConfig(ctx context.Context, req *tfprotov6.ValidateListResourceConfigRequest) (*tfprotov6.ValidateListResourceConfigResponse, error) {
	return unary(ctx, s, "ValidateListResourceConfig", req, optional(s, tfprotov6.ListResourceServer.ValidateListResourceConfig))
}

// ValidateActionConfig records the call.
func (s *Server) ValidateActionConfig(ctx context.Context, req *tfprotov6.ValidateActionConfigRequest) (*tfprotov6.ValidateActionConfigResponse, error) {
	return unary(ctx, s, "ValidateActionConfig", req, optional(s, tfprotov6.ActionServer.ValidateActionConfig))
}

// PlanAction records the call.
func (s *Server) PlanAction(ctx context.Context, req *tfprotov6.PlanActionRequest) (*tfprotov6.PlanActionResponse, error) {
	return unary(ctx, s, "PlanAction", req, optional(s, tfprotov6.ActionServer.PlanAction))
}

// ValidateStateStoreConfig records the call.
func (s *Server) ValidateStateStoreConfig(ctx context.Context, req *tfprotov6.ValidateStateStoreConfigRequest) (*tfprotov6.ValidateStateStoreConfigResponse, error) {
	return unary(ctx, s, "ValidateStateStoreConfig", req, optional(s, tfprotov6.StateStoreServer.ValidateStateStoreConfig))
}

// ConfigureStateStore records the call.
func (s *Server) ConfigureStateStore(ctx context.Context, req *tfprotov6.ConfigureStateStoreRequest) (*tfprotov6.ConfigureStateStoreResponse, error) {
	return unary(ctx, s, "ConfigureStateStore", req, optional(s, tfprotov6.StateStoreServer.ConfigureStateStore))
}

// ReadStateBytes records the call.
func (s *Server) ReadStateBytes(ctx context.Context, req *tfprotov6.ReadStateBytesRequest) (*tfprotov6.ReadStateBytesStream, error) {
	return unary(ctx, s, "ReadStateBytes", req, optional(s, tfprotov6.StateStoreServer.ReadStateBytes))
}

// WriteStateBytes records the call.
func (s *Server) WriteStateBytes(ctx context.Context, req *tfprotov6.WriteStateBytesStream) (*tfprotov6.WriteStateBytesResponse, error) {
	return unary(ctx, s, "WriteStateBytes", req, optional(s, tfprotov6.StateStoreServer.WriteStateBytes))
}

// GetStates records the call.
func (s *Server) GetStates(ctx context.Context, req *tfprotov6.GetStatesRequest) (*tfprotov6.GetStatesResponse, error) {
	return unary(ctx, s, "GetStates", req, optional(s, tfprotov6.StateStoreServer.GetStates))
}

// DeleteState records the call.
func (s *Server) DeleteState(ctx context.Context, req *tfprotov6.DeleteStateRequest) (*tfprotov6.DeleteStateResponse, error) {
	return unary(ctx, s, "DeleteState", req, optional(s, tfprotov6.StateStoreServer.DeleteState))
}

// LockState records the call.
func (s *Server) LockState(ctx context.Context, req *tfprotov6.LockStateRequest) (*tfprotov6.LockStateResponse, error) {
	return unary(ctx, s, "LockState", req, optional(s, tfprotov6.StateStoreServer.LockState))
}

// UnlockState records the call.
func (s *Server) UnlockState(ctx context.Context, req *tfprotov6.UnlockStateRequest) (*tfprotov6.UnlockStateResponse, error) {
	return unary(ctx, s, "UnlockState", req, optional(s, tfprotov6.StateStoreServer.UnlockState))
}
