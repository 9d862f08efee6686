package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-custom/items"
	"terraform-provider-custom/tfprotov6server/trace"
)

// traced records the server's calls in the file that CUSTOM_TRACE, or a packed provider's NAME_TRACE, names.
// Without one there is no wrapper.
func traced(p items.Provider, server tfprotov6.ProviderServer) (tfprotov6.ProviderServer, error) {
	envTrace := p.Variable("TRACE")
	path := os.Getenv(envTrace)
	if path == "" {
		return server, nil
	}
	// Messages then show what a relative path is relative to: the root module.
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", envTrace, err)
	}
	options := trace.Options{Path: path, Setting: envTrace, Credentials: []string{os.Getenv(p.TokenVariable())}}
	envBodies := p.Variable("TRACE_BODIES")
	if os.Getenv(envBodies) == "" { // This one only says how to trace, so it can serve every provider.
		envBodies = items.Provider{}.Variable("TRACE_BODIES")
	}
	if options.Bodies, err = strconv.ParseBool(cmp.Or(os.Getenv(envBodies), "0")); err != nil {
		return nil, fmt.Errorf("%s must be 1 or 0", envBodies)
	}
	return trace.Wrap(server, options), nil
}
