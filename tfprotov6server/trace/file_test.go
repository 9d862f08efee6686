package trace_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var quiet = planning(tfprotov6.PlanResourceChangeResponse{})

// Each wrapper has a descriptor of its own, so only the system keeps their writes apart, as between processes.
func TestWritersShareAFile(t *testing.T) {
	const writers, each = 6, 20
	path := filepath.Join(t.TempDir(), "trace.jsonl")
	request := &tfprotov6.PlanResourceChangeRequest{TypeName: thing, Config: wire(t, `{"id":"`+strings.Repeat("x", 100_000)+`"}`, nil)}
	var group sync.WaitGroup
	var r recording
	for range writers {
		writer := startAt(t, quiet, path)
		for range each {
			group.Go(func() {
				_, err := writer.PlanResourceChange(t.Context(), request)
				assert.NoError(t, err)
			})
		}
		r = writer
	}
	group.Wait()

	processes := map[string]int{}
	for _, call := range r.calls() {
		processes[call.Process]++
	}
	assert.Len(t, processes, writers)
	for _, count := range processes {
		assert.Equal(t, each, count)
	}
}

func TestAnEarlierTraceIsContinuedAndMadePrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(`{"trace":1,"proc`), 0o644))
	r := startAt(t, quiet, path)
	for range 2 {
		_, err := r.PlanResourceChange(t.Context(), &tfprotov6.PlanResourceChangeRequest{})
		require.NoError(t, err)
	}
	assert.Regexp(t, `^\{"trace":1,"proc\n(\{"trace":1,"process".*\}\n){2}$`, r.text())
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
}

func TestATraceThatCannotBeOpenedFailsOnlyTheSchemaCall(t *testing.T) {
	r := startAt(t, quiet, filepath.Join(t.TempDir(), "missing", "trace.jsonl"))
	schema, err := r.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	require.NoError(t, err)
	require.Len(t, schema.Diagnostics, 1)
	assert.Equal(t, tfprotov6.DiagnosticSeverityError, schema.Diagnostics[0].Severity)
	assert.Contains(t, schema.Diagnostics[0].Summary, "THE_SETTING")
	assert.Contains(t, schema.Diagnostics[0].Detail, r.path)

	// A process that is not asked for its schema may be in the middle of an apply.
	plan, err := r.PlanResourceChange(t.Context(), &tfprotov6.PlanResourceChangeRequest{})
	require.NoError(t, err)
	require.Len(t, plan.Diagnostics, 1)
	assert.Equal(t, tfprotov6.DiagnosticSeverityWarning, plan.Diagnostics[0].Severity)
}

func TestAFailedWriteKeepsTheStateAndWarnsOnce(t *testing.T) {
	state := wire(t, `{"id":"t1"}`, nil)
	r := start(t, blabber{fill: func(response any) { response.(*tfprotov6.ApplyResourceChangeResponse).NewState = state }})
	require.NoError(t, r.Close())
	var diagnostics []*tfprotov6.Diagnostic
	for range 3 {
		response, err := r.ApplyResourceChange(t.Context(), &tfprotov6.ApplyResourceChangeRequest{TypeName: thing})
		require.NoError(t, err)
		assert.Same(t, state, response.NewState)
		diagnostics = append(diagnostics, response.Diagnostics...)
	}
	require.Len(t, diagnostics, 1)
	assert.Equal(t, tfprotov6.DiagnosticSeverityWarning, diagnostics[0].Severity)
	assert.Equal(t, "The trace is incomplete", diagnostics[0].Summary)
}
