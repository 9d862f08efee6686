package trace

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// A state store carries whole states, with the secrets of every provider. Its calls are recorded
// without those bytes.

func (l *line) validateStateStoreConfig(req *tfprotov6.ValidateStateStoreConfigRequest, resp *tfprotov6.ValidateStateStoreConfigResponse) {
	l.request.value("config", l.stateStores[req.TypeName], req.Config)
	l.diagnose(l.stateStores[req.TypeName], resp.Diagnostics)
}

func (l *line) configureStateStore(req *tfprotov6.ConfigureStateStoreRequest, resp *tfprotov6.ConfigureStateStoreResponse) {
	l.request.value("config", l.stateStores[req.TypeName], req.Config)
	l.keepCredentials()
	l.diagnose(l.stateStores[req.TypeName], resp.Diagnostics)
}

// readStateBytes records that the stream was opened.
func (l *line) readStateBytes(req *tfprotov6.ReadStateBytesRequest, _ *tfprotov6.ReadStateBytesStream) {
	l.request.text("state_id", req.StateID)
}

func (l *line) writeStateBytes(_ *tfprotov6.WriteStateBytesStream, resp *tfprotov6.WriteStateBytesResponse) {
	l.diagnose(nil, resp.Diagnostics)
}

func (l *line) getStates(_ *tfprotov6.GetStatesRequest, resp *tfprotov6.GetStatesResponse) {
	l.diagnose(nil, resp.Diagnostics)
}

func (l *line) deleteState(req *tfprotov6.DeleteStateRequest, resp *tfprotov6.DeleteStateResponse) {
	l.request.text("state_id", req.StateID)
	l.diagnose(nil, resp.Diagnostics)
}

func (l *line) lockState(req *tfprotov6.LockStateRequest, resp *tfprotov6.LockStateResponse) {
	l.request.text("state_id", req.StateID)
	l.diagnose(nil, resp.Diagnostics)
}

func (l *line) unlockState(req *tfprotov6.UnlockStateRequest, resp *tfprotov6.UnlockStateResponse) {
	l.request.text("state_id", req.StateID)
	l.diagnose(nil, resp.Diagnostics)
}
