package schema

import "github.com/hashicorp/terraform-plugin-go/tftypes"

// Problem is something to tell the user: what happened, where, and what to do about it.
// Returned as an error it stops the operation. In a list of warnings it does not.
type Problem struct {
	// Path is the attribute to point at, if there is one.
	Path    *tftypes.AttributePath
	Summary string
	// Cause is the failure underneath, if there is one. It is told before Detail.
	Cause  error
	Detail string
}

func (p *Problem) Error() string {
	text := p.Summary
	if p.Cause != nil {
		text += ": " + p.Cause.Error()
	}
	if p.Detail != "" {
		text += ": " + p.Detail
	}
	return text
}

func (p *Problem) Unwrap() error { return p.Cause }

// PathTo is the path of a top-level attribute, or of one inside single objects.
func PathTo(names ...string) *tftypes.AttributePath {
	path := tftypes.NewAttributePath()
	for _, name := range names {
		path = path.WithAttributeName(name)
	}
	return path
}
