// Command terraform-provider-custom is the plugin. Terraform or OpenTofu starts it, reads the address
// of its gRPC server from its first line of output, and calls package tfprotov6server there.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"terraform-provider-custom/cmd/internal/packed"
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

	pkg := ownPackage()
	provider := items.Provider{Name: pkg.Name}
	var options []tf6server.ServeOpt
	if *debug {
		options = append(options, tf6server.WithManagedDebug())
	} else {
		tune(provider)
		outliveTermination()
	}
	// Without a host, the address suits both CLIs: each puts its own registry in front.
	address := "local/" + provider.LocalName()
	if err := tf6server.Serve(address, func() tfprotov6.ProviderServer { return newServer(pkg) }, options...); err != nil {
		log.Fatal(err)
	}
}

// ownPackage returns the zero value unless this program is that of a packed provider.
func ownPackage() packed.Package {
	// os.Executable would follow a link, and lose the name under which the program was started.
	if program, err := exec.LookPath(os.Args[0]); err == nil {
		if pkg, ok := packed.Find(program); ok {
			return pkg
		}
	}
	return packed.Package{}
}

func newServer(pkg packed.Package) tfprotov6.ProviderServer {
	var files kindfile.Files
	if pkg.Name == "" {
		files = kindfile.Read(".", os.Getenv(kindfile.EnvKinds))
	} else {
		files = kindfile.ReadPaths(pkg.Dir)
	}
	provider, mistakes := files.Parse(pkg.Name)
	if !provider.Packed() {
		provider.Kinds = append(provider.Kinds, items.Item())
	}
	var texts []string
	for _, mistake := range mistakes {
		texts = append(texts, kindfile.Describe(mistake))
	}
	server, err := traced(provider, tfprotov6server.NewFor(cmp.Or(pkg.Version, version), provider, texts...))
	if err != nil {
		return tfprotov6server.NewFor(version, provider, err.Error())
	}
	return server
}
