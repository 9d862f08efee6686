// Package trace records the RPCs of any tfprotov6.ProviderServer in a file, in the format of package
// record. It learns from the server's own schemas how to decode values and which to mask, and
// knows nothing of any resource.
//
// Recording never changes a call's outcome: the call is described after the server has answered,
// and whatever goes wrong then costs a line of the trace and a warning.
package trace

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-custom/apiclient"
	"terraform-provider-custom/tfprotov6server/trace/record"
)

// Options say where to record.
type Options struct {
	// Path is the file to append to.
	Path string
	// Setting is how the user chose Path, such as the name of a variable. Diagnostics name it.
	Setting string
	// Credentials are masked wherever they turn up, as the provider block's sensitive values are.
	// These are the ones that the wire never shows, such as a token from the environment.
	Credentials []string
}

// Server passes every RPC to another server, and records it.
type Server struct {
	inner   tfprotov6.ProviderServer
	setting string
	process string
	file    *file
	// openError is why file is nil.
	openError error
	schemas   func() *schemas

	mu          sync.Mutex
	credentials []string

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
	s := &Server{
		inner: inner, setting: options.Setting, process: strings.ToLower(rand.Text()[:10]),
		credentials: slices.Clone(options.Credentials),
		schemas:     sync.OnceValue(func() *schemas { return learnSchemas(inner) }),
	}
	s.file, s.openError = openFile(options.Path)
	return s
}

// Close closes the trace. No line is buffered, so a process that is about to exit need not call it.
func (s *Server) Close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}

// call is an RPC in progress.
type call struct {
	server *Server
	record record.Call

	mu        sync.Mutex
	exchanges []apiclient.Exchange
}

func (s *Server) begin(ctx context.Context, rpc, typeName string) (context.Context, *call) {
	c := &call{server: s, record: record.Call{
		Version: record.Version, Process: s.process, PID: os.Getpid(), ParentPID: os.Getppid(),
		RPC: rpc, Type: typeName, Start: time.Now(),
	}}
	return apiclient.WithObserver(ctx, func(exchange apiclient.Exchange) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.exchanges = append(c.exchanges, exchange)
	}), c
}

// errPanicked stands until the server returns. The panic is not recovered: it is the server's.
var errPanicked = errors.New("the provider crashed during this call")

// unary records an RPC that has one response. Where there is none, describe gets an empty one.
func unary[Request, Response any](
	ctx context.Context, s *Server, rpc, typeName string, request Request,
	serve func(context.Context, Request) (*Response, error), describe func(*line, *Response),
) (response *Response, err error) {
	ctx, c := s.begin(ctx, rpc, typeName)
	err = errPanicked
	defer func() {
		c.finish(ctx, err, func(l *line) {
			if response == nil {
				describe(l, new(Response))
				l.Response = nil
				return
			}
			describe(l, response)
		})
	}()
	return serve(ctx, request)
}

// finish writes the line before Terraform has the response, after which it may kill the process.
func (c *call) finish(ctx context.Context, err error, describe func(*line)) {
	c.record.Microseconds = time.Since(c.record.Start).Microseconds()
	if err != nil {
		c.record.Error = err.Error()
	}
	if failure := c.write(describe); failure != nil {
		c.server.failure.CompareAndSwap(nil, &failure)
		tflog.Warn(ctx, "A call is missing from the trace", map[string]any{"error": failure.Error()})
	}
}

func (c *call) write(describe func(*line)) (err error) {
	s := c.server
	if s.file == nil {
		return s.openError
	}
	defer func() {
		if recover() != nil { // tftypes panics on some malformed values, and may quote them
			err = fmt.Errorf("a call of %s could not be decoded", c.record.RPC)
		}
	}()
	l := newLine(c.record, s.schemas())
	describe(l)
	c.mu.Lock()
	exchanges := slices.Clone(c.exchanges)
	c.mu.Unlock()
	l.exchanges(exchanges)
	l.scrub(s.addCredentials(l.credentials))
	return s.file.append(&l.Call)
}

// addCredentials returns all that are known.
func (s *Server) addCredentials(more []string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, credential := range more {
		if !slices.Contains(s.credentials, credential) {
			s.credentials = append(s.credentials, credential)
		}
	}
	return slices.Clone(s.credentials)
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
		Detail:   fmt.Sprintf("Calls are missing from the file that %s names: %v.\n\nThe run itself is not affected.", s.setting, *failure),
	})
}

func (s *Server) cannotOpen() *tfprotov6.Diagnostic {
	return &tfprotov6.Diagnostic{
		Severity: tfprotov6.DiagnosticSeverityError,
		Summary:  fmt.Sprintf("Cannot write the trace that %s asks for", s.setting),
		Detail:   fmt.Sprintf("%v. Name a new file in a folder that you can write to, or unset %s", s.openError, s.setting),
	}
}
