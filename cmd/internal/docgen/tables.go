package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/schema"
)

func schemaTables(wire *tfprotov6.Schema, rules *schema.Schema) string {
	if len(wire.Block.Attributes) == 0 {
		return "It has no attributes."
	}
	return attributeTables("", wire.Block.Attributes, rules.Attributes())
}

// attributeTables gives an object a table, and then each nested attribute one of its own.
func attributeTables(prefix string, attributes []*tfprotov6.SchemaAttribute, rules []*schema.Attribute) string {
	var rows [][]string
	var nested []string
	for _, a := range attributes {
		rule := rules[slices.IndexFunc(rules, func(r *schema.Attribute) bool { return r.Name == a.Name })]
		typ := typeName(a.ValueType())
		if a.NestedType != nil {
			heading := prefix + a.Name
			typ = fmt.Sprintf("[%s](#%s)", typ, strings.ReplaceAll(heading, ".", ""))
			nested = append(nested, "### "+code(heading), attributeTables(heading+".", a.NestedType.Attributes, rule.Attributes))
		}
		description := strings.Join(append([]string{a.Description}, notes(rule)...), " ")
		rows = append(rows, []string{code(a.Name), typ, use(a), description})
	}
	return strings.Join(slices.Insert(nested, 0, table([]string{"Attribute", "Type", "Use", "Description"}, rows)), "\n\n")
}

func use(a *tfprotov6.SchemaAttribute) string {
	text := "read-only"
	switch {
	case a.Required:
		text = "required"
	case a.Optional:
		text = "optional"
	}
	switch {
	case a.WriteOnly:
		text += ", write-only"
	case a.Sensitive:
		text += ", sensitive"
	}
	return text
}

// notes has the rules for which the protocol's schema has no field.
func notes(a *schema.Attribute) []string {
	var all []string
	if a.Prefix != "" {
		all = append(all, fmt.Sprintf("Set exactly one of `%s` and `%s`.", a.Name, a.Prefix))
	}
	if len(a.OneOf) > 0 {
		var choices []string
		for _, choice := range a.OneOf {
			choices = append(choices, literal(choice))
		}
		all = append(all, "One of "+strings.Join(choices, ", ")+".")
	}
	if a.Pattern != nil {
		all = append(all, "Must match "+code(a.Pattern.String())+".")
	}
	if a.Min != nil {
		all = append(all, "At least "+a.Min.String()+".")
	}
	if a.Max != nil {
		all = append(all, "At most "+a.Max.String()+".")
	}
	if a.Default != nil {
		all = append(all, "The default is "+literal(*a.Default)+".")
	}
	if a.ChangesOnUpdate {
		all = append(all, "`(known after apply)` whenever an update is sent.")
	}
	if a.ForcesReplacement {
		all = append(all, "**Forces replacement.**")
	}
	return all
}

func identityTable(identity *tfprotov6.ResourceIdentitySchema) string {
	var rows [][]string
	for _, a := range identity.IdentityAttributes {
		rows = append(rows, []string{code(a.Name), typeName(a.Type), use(&tfprotov6.SchemaAttribute{Required: a.RequiredForImport, Optional: true}), a.Description})
	}
	return table([]string{"Identity", "Type", "Use", "Description"}, rows)
}

func signature(name string, f *tfprotov6.Function) string {
	var parameters []string
	var rows [][]string
	for _, p := range f.Parameters {
		parameters = append(parameters, p.Name+" "+typeName(p.Type))
		rows = append(rows, []string{code(p.Name), typeName(p.Type), p.Description})
	}
	return fmt.Sprintf("```text\nprovider::custom::%s(%s) %s\n```\n\n%s\n\n%s", name, strings.Join(parameters, ", "),
		typeName(f.Return.Type), f.Description, table([]string{"Argument", "Type", "Description"}, rows))
}

// typeName writes a type as a variable's type constraint does.
func typeName(typ tftypes.Type) string {
	switch t := typ.(type) {
	case tftypes.List:
		return "list(" + typeName(t.ElementType) + ")"
	case tftypes.Set:
		return "set(" + typeName(t.ElementType) + ")"
	case tftypes.Map:
		return "map(" + typeName(t.ElementType) + ")"
	case tftypes.Object:
		return "object"
	}
	if typ.Is(tftypes.DynamicPseudoType) {
		return "any"
	}
	return strings.ToLower(strings.TrimPrefix(typ.String(), "tftypes."))
}

func literal(v tftypes.Value) string {
	if v.Type().Is(tftypes.String) {
		return code(strconv.Quote(schema.Text(v)))
	}
	return code(schema.Text(v))
}

func code(text string) string { return "`" + text + "`" }

func table(header []string, rows [][]string) string {
	lines := []string{row(header), strings.Repeat("|---", len(header)) + "|"}
	for _, cells := range rows {
		lines = append(lines, row(cells))
	}
	return strings.Join(lines, "\n")
}

func row(cells []string) string {
	line := "|"
	for _, cell := range cells {
		line += " " + strings.ReplaceAll(cell, "|", `\|`) + " |"
	}
	return line
}
