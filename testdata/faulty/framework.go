package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	actionschema "github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	dataschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	ephemeralschema "github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

type fw struct{}

func (fw) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "fw"
}

func (fw) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (fw) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}

func (fw) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return thing{} }}
}

// The data source, the ephemeral resource, the list and the action have one fault each, and have it always.

func (fw) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{func() datasource.DataSource { return unknownData{} }}
}

func (fw) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return []func() ephemeral.EphemeralResource{func() ephemeral.EphemeralResource { return changedEphemeral{} }}
}

func (fw) ListResources(context.Context) []func() list.ListResource {
	return []func() list.ListResource{func() list.ListResource { return thing{} }}
}

func (fw) Actions(context.Context) []func() action.Action {
	return []func() action.Action{func() action.Action { return unfinishedAction{} }}
}

type unknownData struct{}

func (unknownData) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "fw_unknown"
}

func (unknownData) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema.Attributes = map[string]dataschema.Attribute{"stamp": dataschema.StringAttribute{Computed: true}}
}

func (unknownData) Read(ctx context.Context, _ datasource.ReadRequest, resp *datasource.ReadResponse) {
	resp.Diagnostics = resp.State.SetAttribute(ctx, path.Root("stamp"), types.StringUnknown())
}

type changedEphemeral struct{}

func (changedEphemeral) Metadata(_ context.Context, _ ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = "fw_changed"
}

func (changedEphemeral) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema.Attributes = map[string]ephemeralschema.Attribute{"name": ephemeralschema.StringAttribute{Required: true}}
}

func (changedEphemeral) Open(ctx context.Context, _ ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	resp.Diagnostics = resp.Result.SetAttribute(ctx, path.Root("name"), "other")
}

func (thing) ListResourceConfigSchema(context.Context, list.ListResourceSchemaRequest, *list.ListResourceSchemaResponse) {
}

// List is never called: the tamperer answers.
func (thing) List(context.Context, list.ListRequest, *list.ListResultsStream) {}

type unfinishedAction struct{}

func (unfinishedAction) Metadata(_ context.Context, _ action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = "fw_unfinished"
}

func (unfinishedAction) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema.Attributes = map[string]actionschema.Attribute{"name": actionschema.StringAttribute{Optional: true}}
}

// Invoke is never called: the tamperer answers.
func (unfinishedAction) Invoke(context.Context, action.InvokeRequest, *action.InvokeResponse) {}
