// Command terraform-provider-custom is the plugin. Terraform or OpenTofu starts it, reads the address
// of its gRPC server from its first line of output, and calls package tfprotov6server there.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"terraform-provider-custom/items"
	"terraform-provider-custom/items/kindfile"
	"terraform-provider-custom/tfprotov6server"
)

// version is set by the release build.
var version = "0.1.0"

func main() {
	debug := flag.Bool("debug", false, "start by itself, as under delve, and print the TF_REATTACH_PROVIDERS with which Terraform finds it")
	printVersion := flag.Bool("version", false, "print the version")
	flag.Parse()
	if *printVersion {
		fmt.Println("terraform-provider-custom", version)
		return
	}

	var options []tf6server.ServeOpt
	if *debug {
		options = append(options, tf6server.WithManagedDebug())
	} else {
		tune()
	}
	// Without a host, the address suits both CLIs: each puts its own registry in front.
	if err := tf6server.Serve("local/custom", newServer, options...); err != nil {
		log.Fatal(err)
	}
}

func newServer() tfprotov6.ProviderServer {
	declared, mistakes := kindfile.Load(".", os.Getenv(kindfile.EnvKinds))
	var texts []string
	for _, mistake := range mistakes {
		texts = append(texts, kindfile.Describe(mistake))
	}
	provider := items.Provider{Kinds: append(declared, items.Item())}
	server, err := traced(provider, tfprotov6server.NewFor(version, provider, texts...))
	if err != nil {
		return tfprotov6server.New(version, nil, err.Error())
	}
	return server
}
