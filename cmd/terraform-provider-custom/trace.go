package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-custom/tfprotov6server/trace"
)

const envTrace = "CUSTOM_TRACE"

// traced records the server's calls in the file that CUSTOM_TRACE names. Without one there is no wrapper.
func traced(server tfprotov6.ProviderServer) (tfprotov6.ProviderServer, error) {
	path := os.Getenv(envTrace)
	if path == "" {
		return server, nil
	}
	// Messages then show what a relative path is relative to: the root module.
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", envTrace, err)
	}
	return trace.Wrap(server, trace.Options{Path: path, Setting: envTrace, Credentials: []string{os.Getenv("CUSTOM_API_TOKEN")}}), nil
}
