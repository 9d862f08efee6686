package trace

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// A state store carries whole states, with the secrets of every provider. Its calls are recorded
// without those bytes.

// ValidateStateStoreConfig records the call.
func (s *Server) ValidateStateStoreConfig(ctx context.Context, req *tfprotov6.ValidateStateStoreConfigRequest) (*tfprotov6.ValidateStateStoreConfigResponse, error) {
	serve := optional(s, tfprotov6.StateStoreServer.ValidateStateStoreConfig)
	return unary(ctx, s, "ValidateStateStoreConfig", req.TypeName, req, serve, func(l *line, resp *tfprotov6.ValidateStateStoreConfigResponse) {
		l.request.value("config", l.stateStores[req.TypeName], req.Config)
		l.diagnose(l.stateStores[req.TypeName], resp.Diagnostics)
	})
}

// ConfigureStateStore records the call.
func (s *Server) ConfigureStateStore(ctx context.Context, req *tfprotov6.ConfigureStateStoreRequest) (*tfprotov6.ConfigureStateStoreResponse, error) {
	serve := optional(s, tfprotov6.StateStoreServer.ConfigureStateStore)
	return unary(ctx, s, "ConfigureStateStore", req.TypeName, req, serve, func(l *line, resp *tfprotov6.ConfigureStateStoreResponse) {
		l.request.value("config", l.stateStores[req.TypeName], req.Config)
		l.keepCredentials()
		l.diagnose(l.stateStores[req.TypeName], resp.Diagnostics)
	})
}

// ReadStateBytes records that the stream was opened.
func (s *Server) ReadStateBytes(ctx context.Context, req *tfprotov6.ReadStateBytesRequest) (*tfprotov6.ReadStateBytesStream, error) {
	serve := optional(s, tfprotov6.StateStoreServer.ReadStateBytes)
	return unary(ctx, s, "ReadStateBytes", req.TypeName, req, serve, func(l *line, _ *tfprotov6.ReadStateBytesStream) {
		l.request.text("state_id", req.StateID)
	})
}

// WriteStateBytes records the call.
func (s *Server) WriteStateBytes(ctx context.Context, req *tfprotov6.WriteStateBytesStream) (*tfprotov6.WriteStateBytesResponse, error) {
	serve := optional(s, tfprotov6.StateStoreServer.WriteStateBytes)
	return unary(ctx, s, "WriteStateBytes", "", req, serve, func(l *line, resp *tfprotov6.WriteStateBytesResponse) {
		l.diagnose(nil, resp.Diagnostics)
	})
}

// GetStates records the call.
func (s *Server) GetStates(ctx context.Context, req *tfprotov6.GetStatesRequest) (*tfprotov6.GetStatesResponse, error) {
	serve := optional(s, tfprotov6.StateStoreServer.GetStates)
	return unary(ctx, s, "GetStates", req.TypeName, req, serve, func(l *line, resp *tfprotov6.GetStatesResponse) {
		l.diagnose(nil, resp.Diagnostics)
	})
}

// DeleteState records the call.
func (s *Server) DeleteState(ctx context.Context, req *tfprotov6.DeleteStateRequest) (*tfprotov6.DeleteStateResponse, error) {
	serve := optional(s, tfprotov6.StateStoreServer.DeleteState)
	return unary(ctx, s, "DeleteState", req.TypeName, req, serve, func(l *line, resp *tfprotov6.DeleteStateResponse) {
		l.request.text("state_id", req.StateID)
		l.diagnose(nil, resp.Diagnostics)
	})
}

// LockState records the call.
func (s *Server) LockState(ctx context.Context, req *tfprotov6.LockStateRequest) (*tfprotov6.LockStateResponse, error) {
	serve := optional(s, tfprotov6.StateStoreServer.LockState)
	return unary(ctx, s, "LockState", req.TypeName, req, serve, func(l *line, resp *tfprotov6.LockStateResponse) {
		l.request.text("state_id", req.StateID)
		l.diagnose(nil, resp.Diagnostics)
	})
}

// UnlockState records the call.
func (s *Server) UnlockState(ctx context.Context, req *tfprotov6.UnlockStateRequest) (*tfprotov6.UnlockStateResponse, error) {
	serve := optional(s, tfprotov6.StateStoreServer.UnlockState)
	return unary(ctx, s, "UnlockState", req.TypeName, req, serve, func(l *line, resp *tfprotov6.UnlockStateResponse) {
		l.request.text("state_id", req.StateID)
		l.diagnose(nil, resp.Diagnostics)
	})
}
