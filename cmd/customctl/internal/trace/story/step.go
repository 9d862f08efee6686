package story

import (
	"strings"
	"time"
)

const (
	rpcValidate = "ValidateResourceConfig"
	rpcUpgrade  = "UpgradeResourceState"
	rpcRead     = "ReadResource"
	rpcPlan     = "PlanResourceChange"
	rpcApply    = "ApplyResourceChange"
	rpcImport   = "ImportResourceState"
	rpcMove     = "MoveResourceState"
	rpcGenerate = "GenerateResourceConfig"
)

// Effect is what a call does to an object, or plans to.
type Effect string

// A call with none of the other effects only checks or converts.
const (
	Create  Effect = "create"
	Update  Effect = "update"
	Destroy Effect = "destroy"
	Replace Effect = "replace"
	Read    Effect = "read"
	None    Effect = "none"
)

// field finds a value in the request, the response, or the first imported resource.
func (s *Step) field(name string) (value any, sent bool) {
	if value, sent = s.Response[name]; sent {
		return value, true
	}
	if imported, _ := s.Response["imported_resources"].([]any); name == "state" && len(imported) > 0 {
		return member(imported[0], "state"), true
	}
	value, sent = s.Request[name]
	return value, sent
}

func (s *Step) value(name string) any {
	value, _ := s.field(name)
	return value
}

func (s *Step) creates() bool {
	return (s.RPC == rpcPlan || s.RPC == rpcApply) && s.value("prior_state") == nil
}

func (s *Step) destroys() bool {
	return (s.RPC == rpcPlan || s.RPC == rpcApply) && s.value("config") == nil && !s.creates()
}

func (s *Step) classify() (Effect, string) {
	switch s.RPC {
	case rpcPlan:
		effect, verb := s.change()
		return effect, "plan: " + verb
	case rpcApply:
		return s.change()
	case rpcRead:
		switch state := s.value("new_state"); {
		case s.Failed():
			return Read, "read"
		case state == nil:
			return Read, "read: gone"
		case differ(s.value("current_state"), state):
			return Read, "read: changed"
		}
		return Read, "read: unchanged"
	case rpcImport:
		return Read, "import"
	case "ReadDataSource", "OpenEphemeralResource":
		return Read, "read"
	case "ListResource":
		return Read, "list"
	case "InvokeAction":
		return Update, "invoke"
	}
	return None, ""
}

func (s *Step) change() (Effect, string) {
	switch {
	case s.half == 1 || s.value("requires_replace") != nil:
		return Replace, "replace, first plan"
	case s.half == 2:
		return Replace, "replace, second plan"
	case s.creates():
		return Create, "create"
	case s.destroys():
		return Destroy, "destroy"
	case s.RPC == rpcPlan && !s.Failed() && !differ(s.value("prior_state"), s.value("planned_state")):
		return None, "no change"
	}
	return Update, "update"
}

// Works reports whether the call does more than compute: it applies, or talks to the API.
func (s *Step) Works() bool { return s.RPC == rpcApply || len(s.HTTP) > 0 }

// Offset is how long after the start of its process a call began.
func (s *Step) Offset(process *Process) time.Duration { return s.Start.Sub(process.Start) }

// classes tells from an RPC's name what it is about. The first match counts.
var classes = []struct{ word, class string }{
	{"Data", "data"}, {"Ephemeral", "ephemeral"}, {"List", "list"}, {"Action", "action"}, {"CallFunction", "function"},
	{"Schemas", "provider"}, {"Resource", ""},
}

func (s *Step) class() string {
	for _, candidate := range classes {
		if strings.Contains(s.RPC, candidate.word) {
			return candidate.class
		}
	}
	return "provider"
}
