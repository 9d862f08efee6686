package main

import (
	"log"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"google.golang.org/grpc"

	"terraform-provider-custom/items"
)

// tune changes defaults that cost a large plan much of its time or memory. The user's own settings win.
func tune(p items.Provider) {
	// The SDK writes every TRACE line to stderr, for Terraform to parse and then drop.
	if !slices.ContainsFunc(os.Environ(), asksForLogs) {
		for _, name := range []string{"TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_PROVIDER_" + strings.TrimSuffix(p.Variable(""), "_")} {
			if err := os.Setenv(name, "OFF"); err != nil {
				log.Fatal(err)
			}
		}
	}
	// Nearly all that an RPC allocates is garbage when it returns.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	// That lets the heap grow to five times what is in use, which is too much once that is large.
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(300 << 20)
	}
}

func asksForLogs(variable string) bool {
	name, value, _ := strings.Cut(variable, "=")
	return strings.HasPrefix(name, "TF_LOG") && value != ""
}

// quickCalls suits gRPC to thousands of small calls from the same machine.
func quickCalls() []grpc.ServerOption {
	return []grpc.ServerOption{
		// A new goroutine for each call would grow its stack anew. Calls beyond these still get one.
		grpc.NumStreamWorkers(16),
		// Or gRPC measures the connection, with a ping after nearly every call.
		grpc.StaticStreamWindowSize(16 << 20), grpc.StaticConnWindowSize(16 << 20),
	}
}
