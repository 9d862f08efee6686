package trace

import (
	"context"
	"fmt"
	"iter"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// maxEvents bounds the memory and the line that a long stream takes.
const maxEvents = 1000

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

// relay passes each event on as it comes, and records the call when the stream ends or is abandoned.
// Past maxEvents it keeps only those that carry diagnostics.
func relay[Event any](
	ctx context.Context, c *call, events iter.Seq[Event],
	diagnostics func(Event) []*tfprotov6.Diagnostic, describe func(*line, []Event),
) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		var kept []Event
		err := errPanicked
		defer func() { c.finish(ctx, err, func(l *line) { describe(l, kept) }) }()
		for event := range events {
			if len(kept) < maxEvents || len(diagnostics(event)) > 0 {
				kept = append(kept, event)
			} else {
				c.record.MoreEvents++
			}
			if !yield(event) {
				break
			}
		}
		err = nil
	}
}

// ValidateListResourceConfig records the call.
func (s *Server) ValidateListResourceConfig(ctx context.Context, req *tfprotov6.ValidateListResourceConfigRequest) (*tfprotov6.ValidateListResourceConfigResponse, error) {
	serve := optional(s, tfprotov6.ListResourceServer.ValidateListResourceConfig)
	return unary(ctx, s, "ValidateListResourceConfig", req.TypeName, req, serve, func(l *line, resp *tfprotov6.ValidateListResourceConfigResponse) {
		l.request.value("config", l.lists[req.TypeName], req.Config)
		l.diagnose(l.lists[req.TypeName], resp.Diagnostics)
	})
}

// ListResource records the call and its results.
func (s *Server) ListResource(ctx context.Context, req *tfprotov6.ListResourceRequest) (*tfprotov6.ListResourceServerStream, error) {
	describe := func(l *line, results []tfprotov6.ListResourceResult) {
		l.request.value("config", l.lists[req.TypeName], req.Config)
		l.request.flag("include_resource", req.IncludeResource)
		l.Request["limit"] = req.Limit
		for _, result := range results {
			event := l.message()
			event.text("display_name", result.DisplayName)
			if l.secretAddress(req.TypeName) {
				event.withheld("display_name", []byte(result.DisplayName))
			}
			event.identity("identity", req.TypeName, result.Identity)
			event.value("resource", l.resources[req.TypeName], result.Resource)
			l.Events = append(l.Events, event.fields)
			l.diagnose(l.lists[req.TypeName], result.Diagnostics)
		}
	}
	ctx, c := s.begin(ctx, "ListResource", req.TypeName)
	stream, err := optional(s, tfprotov6.ListResourceServer.ListResource)(ctx, req)
	if err != nil || stream == nil || stream.Results == nil {
		c.finish(ctx, err, func(l *line) { describe(l, nil) })
		return stream, err
	}
	diagnostics := func(result tfprotov6.ListResourceResult) []*tfprotov6.Diagnostic { return result.Diagnostics }
	return &tfprotov6.ListResourceServerStream{Results: relay(ctx, c, stream.Results, diagnostics, describe)}, nil
}

// ValidateActionConfig records the call.
func (s *Server) ValidateActionConfig(ctx context.Context, req *tfprotov6.ValidateActionConfigRequest) (*tfprotov6.ValidateActionConfigResponse, error) {
	serve := optional(s, tfprotov6.ActionServer.ValidateActionConfig)
	return unary(ctx, s, "ValidateActionConfig", req.ActionType, req, serve, func(l *line, resp *tfprotov6.ValidateActionConfigResponse) {
		l.request.value("config", l.actions[req.ActionType], req.Config)
		l.diagnose(l.actions[req.ActionType], resp.Diagnostics)
	})
}

// PlanAction records the call.
func (s *Server) PlanAction(ctx context.Context, req *tfprotov6.PlanActionRequest) (*tfprotov6.PlanActionResponse, error) {
	serve := optional(s, tfprotov6.ActionServer.PlanAction)
	return unary(ctx, s, "PlanAction", req.ActionType, req, serve, func(l *line, resp *tfprotov6.PlanActionResponse) {
		l.request.value("config", l.actions[req.ActionType], req.Config)
		l.response.deferred(resp.Deferred)
		l.diagnose(l.actions[req.ActionType], resp.Diagnostics)
	})
}

// InvokeAction records the call and its events.
func (s *Server) InvokeAction(ctx context.Context, req *tfprotov6.InvokeActionRequest) (*tfprotov6.InvokeActionServerStream, error) {
	describe := func(l *line, events []tfprotov6.InvokeActionEvent) {
		l.request.value("config", l.actions[req.ActionType], req.Config)
		for _, e := range events {
			event := l.message()
			switch e := e.Type.(type) {
			case tfprotov6.ProgressInvokeActionEventType:
				event.text("progress", e.Message)
			case tfprotov6.CompletedInvokeActionEventType:
				event.flag("completed", true)
			}
			l.Events = append(l.Events, event.fields)
			l.diagnose(l.actions[req.ActionType], actionDiagnostics(e))
		}
	}
	ctx, c := s.begin(ctx, "InvokeAction", req.ActionType)
	stream, err := optional(s, tfprotov6.ActionServer.InvokeAction)(ctx, req)
	if err != nil || stream == nil || stream.Events == nil {
		c.finish(ctx, err, func(l *line) { describe(l, nil) })
		return stream, err
	}
	return &tfprotov6.InvokeActionServerStream{Events: relay(ctx, c, stream.Events, actionDiagnostics, describe)}, nil
}

func actionDiagnostics(event tfprotov6.InvokeActionEvent) []*tfprotov6.Diagnostic {
	completed, _ := event.Type.(tfprotov6.CompletedInvokeActionEventType)
	return completed.Diagnostics
}
