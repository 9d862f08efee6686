package tfprotov6server

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// An ephemeral resource is the data source's look-up. Terraform keeps its result out of the plan and
// the state, and so opens it anew for each of the two.

// ValidateEphemeralResourceConfig checks that a look-up says which object it means.
func (s *Server) ValidateEphemeralResourceConfig(ctx context.Context, req *tfprotov6.ValidateEphemeralResourceConfigRequest) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	return &tfprotov6.ValidateEphemeralResourceConfigResponse{Diagnostics: s.validateLookup(ctx, req.TypeName, req.Config)}, nil
}

// OpenEphemeralResource finds the object. It sets no RenewAt, because nothing is leased.
func (s *Server) OpenEphemeralResource(ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	resp := &tfprotov6.OpenEphemeralResourceResponse{}
	resp.Result, resp.Diagnostics = s.lookUp(ctx, req.TypeName, req.Config)
	return resp, nil
}

// RenewEphemeralResource extends a lease, and a look-up holds none: it stays good.
func (s *Server) RenewEphemeralResource(ctx context.Context, req *tfprotov6.RenewEphemeralResourceRequest) (*tfprotov6.RenewEphemeralResourceResponse, error) {
	return &tfprotov6.RenewEphemeralResourceResponse{Private: req.Private, Diagnostics: s.knowsKind(ctx, req.TypeName)}, nil
}

// CloseEphemeralResource releases what Open took, and a look-up takes nothing.
func (s *Server) CloseEphemeralResource(ctx context.Context, req *tfprotov6.CloseEphemeralResourceRequest) (*tfprotov6.CloseEphemeralResourceResponse, error) {
	return &tfprotov6.CloseEphemeralResourceResponse{Diagnostics: s.knowsKind(ctx, req.TypeName)}, nil
}

func (s *Server) knowsKind(ctx context.Context, typeName string) []*tfprotov6.Diagnostic {
	return s.answer(ctx, func() error {
		_, err := s.kindToLookUp(typeName)
		return err
	})
}
