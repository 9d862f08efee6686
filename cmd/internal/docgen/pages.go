package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-custom/items"
	"terraform-provider-custom/items/hook"
	"terraform-provider-custom/schema"
	"terraform-provider-custom/tfprotov6server"
)

// page is what a template can show. All of it is Markdown.
type page struct {
	// File is the path below docs/.
	File                       string
	Title, Description, Schema string
	// Identity and ImportForms are for a resource that can be imported.
	Identity, ImportForms string
	// Contents is for the provider's page, and links to the others.
	Contents string
}

// pages has one page for the provider, and one for everything else in its schema.
func pages() ([]page, error) {
	item := items.Item()
	server := tfprotov6server.New("", []*items.Kind{item})
	wire, badSchema := server.GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{})
	identities, badIdentities := server.GetResourceIdentitySchemas(context.Background(), &tfprotov6.GetResourceIdentitySchemasRequest{})
	if err := errors.Join(badSchema, badIdentities); err != nil {
		return nil, err
	}
	if problems := slices.Concat(wire.Diagnostics, identities.Diagnostics); len(problems) > 0 {
		return nil, fmt.Errorf("%s: %s", problems[0].Summary, problems[0].Detail)
	}

	actions := map[string]*tfprotov6.Schema{}
	for name, action := range wire.ActionSchemas {
		actions[name] = action.Schema
	}
	resources := section("resources", "Resource", wire.ResourceSchemas,
		map[string]*schema.Schema{item.TypeName(): item.Resource, hook.TypeName: hook.Schema})
	at := slices.IndexFunc(resources, func(p page) bool { return p.File == fileOf("resources", item.TypeName()) })
	resources[at].Identity = identityTable(identities.IdentitySchemas[item.TypeName()])
	resources[at].ImportForms = "`" + strings.ReplaceAll(item.ImportForms(), " or ", "` or `") + "`"

	all := slices.Concat(
		resources,
		section("data-sources", "Data Source", wire.DataSourceSchemas,
			map[string]*schema.Schema{item.TypeName(): item.Lookup, item.PluralTypeName(): item.Listing}),
		section("ephemeral-resources", "Ephemeral Resource", wire.EphemeralResourceSchemas, map[string]*schema.Schema{item.TypeName(): item.Lookup}),
		section("list-resources", "List Resource", wire.ListResourceSchemas, map[string]*schema.Schema{item.TypeName(): item.Query}),
		section("actions", "Action", actions, map[string]*schema.Schema{hook.ActionName: hook.ActionSchema}),
		functionPages(wire.Functions),
	)
	return append(all, page{
		File: "index.md", Title: "Custom Provider", Description: wire.Provider.Block.Description,
		Schema: schemaTables(wire.Provider, tfprotov6server.ProviderSchema), Contents: contents(all),
	}), nil
}

// section takes the rules that the wire cannot carry from the schemas that it was made from.
func section(dir, label string, wire map[string]*tfprotov6.Schema, rules map[string]*schema.Schema) []page {
	var all []page
	for _, name := range slices.Sorted(maps.Keys(wire)) {
		if rules[name] == nil {
			panic(fmt.Sprintf("pages must be given the schema of %s in %s", name, dir))
		}
		all = append(all, page{
			File: fileOf(dir, name), Title: fmt.Sprintf("%s (%s)", name, label),
			Description: wire[name].Block.Description, Schema: schemaTables(wire[name], rules[name]),
		})
	}
	return all
}

func fileOf(dir, typeName string) string {
	return dir + "/" + strings.TrimPrefix(typeName, items.TypePrefix) + ".md"
}

func functionPages(functions map[string]*tfprotov6.Function) []page {
	var all []page
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		f := functions[name]
		all = append(all, page{
			File: "functions/" + name + ".md", Title: name + " (Function)", Description: f.Summary + ".", Schema: signature(name, f),
		})
	}
	return all
}

func contents(all []page) string {
	var rows [][]string
	for _, p := range all {
		rows = append(rows, []string{fmt.Sprintf("[%s](%s)", p.Title, p.File), p.Description})
	}
	return table([]string{"Page", "What it does"}, rows)
}
