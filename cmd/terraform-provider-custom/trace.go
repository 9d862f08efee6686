package main

import (
	"fmt"
	"os"
	"path/filepath"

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
	return trace.Wrap(server, trace.Options{Path: path, Setting: envTrace, Credentials: []string{os.Getenv(p.TokenVariable())}}), nil
}
