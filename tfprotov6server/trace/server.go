package trace

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-custom/apiclient"
)

// Server passes every RPC to another server, and records it.
type Server struct {
	inner    tfprotov6.ProviderServer
	options  Options
	recorder *Recorder
	// openError is why recorder is nil.
	openError error

	failure atomic.Pointer[error]
	warned  atomic.Bool
}

var (
	_ tfprotov6.ProviderServer     = (*Server)(nil)
	_ tfprotov6.ListResourceServer = (*Server)(nil)
	_ tfprotov6.ActionServer       = (*Server)(nil)
	_ tfprotov6.StateStoreServer   = (*Server)(nil)
)

// Wrap opens the trace. If it cannot, GetProviderSchema says so: Terraform asks for the schema before
// it does anything else, and shows nothing that a plugin prints as it exits.
func Wrap(inner tfprotov6.ProviderServer, options Options) *Server {
	s := &Server{inner: inner, options: options}
	s.recorder, s.openError = NewRecorder(inner, options)
	return s
}

// Close closes the trace. No line is buffered, so a process that is about to exit need not call it.
func (s *Server) Close() error {
	if s.recorder == nil {
		return nil
	}
	return s.recorder.Close()
}

// GetProviderSchema records an outline of the schemas, or reports that the trace cannot be opened.
func (s *Server) GetProviderSchema(ctx context.Context, req *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	if s.recorder == nil {
		return &tfprotov6.GetProviderSchemaResponse{Diagnostics: []*tfprotov6.Diagnostic{s.cannotOpen()}}, nil
	}
	return unary(ctx, s, "GetProviderSchema", req, s.inner.GetProviderSchema)
}

// PlanResourceChange records the call, and warns if the trace is incomplete.
func (s *Server) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	resp, err := unary(ctx, s, "PlanResourceChange", req, s.inner.PlanResourceChange)
	if resp != nil {
		resp.Diagnostics = s.withWarning(resp.Diagnostics)
	}
	return resp, err
}

// ApplyResourceChange records the call, and warns if the trace is incomplete.
func (s *Server) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	resp, err := unary(ctx, s, "ApplyResourceChange", req, s.inner.ApplyResourceChange)
	if resp != nil {
		resp.Diagnostics = s.withWarning(resp.Diagnostics)
	}
	return resp, err
}

// ListResource records the call and its results.
func (s *Server) ListResource(ctx context.Context, req *tfprotov6.ListResourceRequest) (*tfprotov6.ListResourceServerStream, error) {
	ctx, c := s.begin(ctx, "ListResource")
	stream, err := optional(s, tfprotov6.ListResourceServer.ListResource)(ctx, req)
	if err != nil || stream == nil || stream.Results == nil {
		s.finish(ctx, c, req, err)
		return stream, err
	}
	return &tfprotov6.ListResourceServerStream{Results: relay(ctx, s, c, req, stream.Results)}, nil
}

// InvokeAction records the call and its events.
func (s *Server) InvokeAction(ctx context.Context, req *tfprotov6.InvokeActionRequest) (*tfprotov6.InvokeActionServerStream, error) {
	ctx, c := s.begin(ctx, "InvokeAction")
	stream, err := optional(s, tfprotov6.ActionServer.InvokeAction)(ctx, req)
	if err != nil || stream == nil || stream.Events == nil {
		s.finish(ctx, c, req, err)
		return stream, err
	}
	return &tfprotov6.InvokeActionServerStream{Events: relay(ctx, s, c, req, stream.Events)}, nil
}

// errPanicked stands until the server returns. The panic is not recovered: it is the server's.
var errPanicked = errors.New("the provider crashed during this call")

// unary records an RPC that has one response.
func unary[Request, Response any](
	ctx context.Context, s *Server, rpc string, request Request, serve func(context.Context, Request) (*Response, error),
) (response *Response, err error) {
	ctx, c := s.begin(ctx, rpc)
	err = errPanicked
	defer func() {
		if response != nil {
			c.Add(response)
		}
		s.finish(ctx, c, request, err)
	}()
	return serve(ctx, request)
}

// relay passes each event on as it comes, and records the call when the stream ends or is abandoned.
func relay[Request, Event any](ctx context.Context, s *Server, c *Call, request Request, events iter.Seq[Event]) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		err := errPanicked
		defer func() { s.finish(ctx, c, request, err) }()
		for event := range events {
			c.Add(&event)
			if !yield(event) {
				break
			}
		}
		err = nil
	}
}

// optional calls an RPC of an interface that the inner server need not have. Terraform uses such
// an RPC only if the schema offers something of its family.
func optional[Family, Request, Response any](
	s *Server, method func(Family, context.Context, Request) (*Response, error),
) func(context.Context, Request) (*Response, error) {
	return func(ctx context.Context, request Request) (*Response, error) {
		family, ok := s.inner.(Family)
		if !ok {
			return nil, fmt.Errorf("the provider does not serve %T", request)
		}
		return method(family, ctx, request)
	}
}

func (s *Server) begin(ctx context.Context, rpc string) (context.Context, *Call) {
	if s.recorder == nil {
		return ctx, &Call{}
	}
	c := s.recorder.Begin(rpc)
	if s.options.Bodies {
		ctx = apiclient.WithBodies(ctx)
	}
	return apiclient.WithObserver(ctx, c.observe), c
}

func (s *Server) finish(ctx context.Context, c *Call, request any, err error) {
	failure := s.openError
	if failure == nil {
		failure = c.Finish(request, err)
	}
	if failure != nil {
		s.failure.CompareAndSwap(nil, &failure)
		tflog.Warn(ctx, "A call is missing from the trace", map[string]any{"error": failure.Error()})
	}
}

// withWarning adds, once, that the trace is incomplete.
func (s *Server) withWarning(diagnostics []*tfprotov6.Diagnostic) []*tfprotov6.Diagnostic {
	failure := s.failure.Load()
	if failure == nil || s.warned.Swap(true) {
		return diagnostics
	}
	return append(slices.Clip(diagnostics), &tfprotov6.Diagnostic{
		Severity: tfprotov6.DiagnosticSeverityWarning,
		Summary:  "The trace is incomplete",
		Detail:   fmt.Sprintf("Calls are missing from the file that %s names: %v.\n\nThe run itself is not affected.", s.options.Setting, *failure),
	})
}

func (s *Server) cannotOpen() *tfprotov6.Diagnostic {
	return &tfprotov6.Diagnostic{
		Severity: tfprotov6.DiagnosticSeverityError,
		Summary:  fmt.Sprintf("Cannot write the trace that %s asks for", s.options.Setting),
		Detail:   fmt.Sprintf("%v. Name a new file in a folder that you can write to, or unset %s", s.openError, s.options.Setting),
	}
}
