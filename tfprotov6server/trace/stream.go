package trace

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

func (l *line) validateListResourceConfig(req *tfprotov6.ValidateListResourceConfigRequest, resp *tfprotov6.ValidateListResourceConfigResponse) {
	l.request.value("config", l.lists[req.TypeName], req.Config)
	l.diagnose(l.lists[req.TypeName], resp.Diagnostics)
}

func (l *line) listResource(req *tfprotov6.ListResourceRequest, results []tfprotov6.ListResourceResult) {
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

func (l *line) validateActionConfig(req *tfprotov6.ValidateActionConfigRequest, resp *tfprotov6.ValidateActionConfigResponse) {
	l.request.value("config", l.actions[req.ActionType], req.Config)
	l.diagnose(l.actions[req.ActionType], resp.Diagnostics)
}

func (l *line) planAction(req *tfprotov6.PlanActionRequest, resp *tfprotov6.PlanActionResponse) {
	l.request.value("config", l.actions[req.ActionType], req.Config)
	l.response.deferred(resp.Deferred)
	l.diagnose(l.actions[req.ActionType], resp.Diagnostics)
}

func (l *line) invokeAction(req *tfprotov6.InvokeActionRequest, events []tfprotov6.InvokeActionEvent) {
	l.request.value("config", l.actions[req.ActionType], req.Config)
	for _, e := range events {
		event := l.message()
		switch e := e.Type.(type) {
		case tfprotov6.ProgressInvokeActionEventType:
			event.text("progress", e.Message)
		case tfprotov6.CompletedInvokeActionEventType:
			event.flag("completed", true)
			l.diagnose(l.actions[req.ActionType], e.Diagnostics)
		}
		l.Events = append(l.Events, event.fields)
	}
}
