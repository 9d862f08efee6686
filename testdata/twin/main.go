// Command twin is custom_item as one would write it on terraform-plugin-framework, for `make bench`
// to measure against. It has the same attributes and makes one plain request for each operation.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

func main() {
	options := providerserver.ServeOpts{Address: "registry.terraform.io/local/twin"}
	if err := providerserver.Serve(context.Background(), func() provider.Provider { return twin{} }, options); err != nil {
		log.Fatal(err)
	}
}

type twin struct{}

func (twin) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "twin"
}

func (twin) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (twin) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}

func (twin) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (twin) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return itemResource{} }}
}
