package trace

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// ValidateDataResourceConfig records the call.
func (s *Server) ValidateDataResourceConfig(ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return unary(ctx, s, "ValidateDataResourceConfig", req.TypeName, req, s.inner.ValidateDataResourceConfig, func(l *line, resp *tfprotov6.ValidateDataResourceConfigResponse) {
		l.request.value("config", l.dataSources[req.TypeName], req.Config)
		l.diagnose(l.dataSources[req.TypeName], resp.Diagnostics)
	})
}

// ReadDataSource records the call.
func (s *Server) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	return unary(ctx, s, "ReadDataSource", req.TypeName, req, s.inner.ReadDataSource, func(l *line, resp *tfprotov6.ReadDataSourceResponse) {
		source := l.dataSources[req.TypeName]
		l.request.value("config", source, req.Config)
		l.request.providerMeta(req.ProviderMeta)
		l.response.value("state", source, resp.State)
		l.response.deferred(resp.Deferred)
		l.diagnose(source, resp.Diagnostics)
	})
}

// ValidateEphemeralResourceConfig records the call.
func (s *Server) ValidateEphemeralResourceConfig(ctx context.Context, req *tfprotov6.ValidateEphemeralResourceConfigRequest) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	return unary(ctx, s, "ValidateEphemeralResourceConfig", req.TypeName, req, s.inner.ValidateEphemeralResourceConfig, func(l *line, resp *tfprotov6.ValidateEphemeralResourceConfigResponse) {
		l.request.value("config", l.ephemerals[req.TypeName], req.Config)
		l.diagnose(l.ephemerals[req.TypeName], resp.Diagnostics)
	})
}

// OpenEphemeralResource records the call. Terraform never stores an ephemeral resource's private
// data, so a provider may keep a credential there: it is withheld.
func (s *Server) OpenEphemeralResource(ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	return unary(ctx, s, "OpenEphemeralResource", req.TypeName, req, s.inner.OpenEphemeralResource, func(l *line, resp *tfprotov6.OpenEphemeralResourceResponse) {
		ephemeral := l.ephemerals[req.TypeName]
		l.request.value("config", ephemeral, req.Config)
		l.response.value("result", ephemeral, resp.Result)
		l.response.withheld("private", resp.Private)
		l.response.deferred(resp.Deferred)
		l.renewAt(resp.RenewAt)
		l.diagnose(ephemeral, resp.Diagnostics)
	})
}

// RenewEphemeralResource records the call.
func (s *Server) RenewEphemeralResource(ctx context.Context, req *tfprotov6.RenewEphemeralResourceRequest) (*tfprotov6.RenewEphemeralResourceResponse, error) {
	return unary(ctx, s, "RenewEphemeralResource", req.TypeName, req, s.inner.RenewEphemeralResource, func(l *line, resp *tfprotov6.RenewEphemeralResourceResponse) {
		l.request.withheld("private", req.Private)
		l.response.withheld("private", resp.Private)
		l.renewAt(resp.RenewAt)
		l.diagnose(l.ephemerals[req.TypeName], resp.Diagnostics)
	})
}

func (l *line) renewAt(at time.Time) {
	if !at.IsZero() {
		l.response.text("renew_at", at.UTC().Format(time.RFC3339))
	}
}

// CloseEphemeralResource records the call.
func (s *Server) CloseEphemeralResource(ctx context.Context, req *tfprotov6.CloseEphemeralResourceRequest) (*tfprotov6.CloseEphemeralResourceResponse, error) {
	return unary(ctx, s, "CloseEphemeralResource", req.TypeName, req, s.inner.CloseEphemeralResource, func(l *line, resp *tfprotov6.CloseEphemeralResourceResponse) {
		l.request.withheld("private", req.Private)
		l.diagnose(l.ephemerals[req.TypeName], resp.Diagnostics)
	})
}
