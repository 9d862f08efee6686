// Command faulty is two providers that break Terraform's rules on request, for the tests of
// `customctl tap` and `customctl trace --check`. Named terraform-provider-sdk it is written on SDKv2
// and speaks protocol 5. Under any other name it is "fw", on the framework and protocol 6.
//
// Each resource has an argument "fault" that picks the mistake. Without one it is correct.
// There is no API: an object lives in the state alone.
package main

import (
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
)

func main() {
	if strings.HasPrefix(filepath.Base(os.Args[0]), "terraform-provider-sdk") {
		plugin.Serve(&plugin.ServeOpts{ProviderAddr: "local/sdk", ProviderFunc: sdkProvider})
		return
	}
	err := tf6server.Serve("local/fw", func() tfprotov6.ProviderServer {
		return tamperer{providerserver.NewProtocol6(fw{})().(server)}
	})
	if err != nil {
		log.Fatal(err)
	}
}
