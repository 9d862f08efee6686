package schema

import "github.com/hashicorp/terraform-plugin-go/tftypes"

// These are the names that version 0.1 exported. Programs that use them keep compiling.

// Agrees is Matches.
func (s *Schema) Agrees(held, remote tftypes.Value, memory Memory) bool {
	return s.Matches(held, remote, memory)
}

// Disagreements is Mismatches.
func (s *Schema) Disagreements(held, remote tftypes.Value, memory Memory) []string {
	return s.Mismatches(held, remote, memory)
}

// Resembles is MatchesLoosely.
func (s *Schema) Resembles(sent, remote tftypes.Value) bool { return s.MatchesLoosely(sent, remote) }

// Reflects is ShowsUpdate.
func (s *Schema) Reflects(prior, planned, remote tftypes.Value, memory Memory) bool {
	return s.ShowsUpdate(prior, planned, remote, memory)
}

// Covers is HasAllFields.
func (s *Schema) Covers(reply map[string]any, planned tftypes.Value) bool {
	return s.HasAllFields(reply, planned)
}

// Recognises is HasAnyField.
func (s *Schema) Recognises(reply map[string]any, held tftypes.Value) bool {
	return s.HasAnyField(reply, held)
}
