package render

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"

	"terraform-provider-custom/cmd/customctl/internal/termtext"
	"terraform-provider-custom/cmd/customctl/internal/trace/story"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string

	pageTemplate = template.Must(template.New("page").Parse(pageHTML))
)

// The page's script draws from these. Times are microseconds since the start of the process.
type (
	pageProcess struct {
		Title  string     `json:"title"`
		Facts  string     `json:"facts"`
		Phase  string     `json:"phase"`
		Length int64      `json:"length"`
		Lanes  []pageLane `json:"lanes"`
	}
	pageLane struct {
		Object int        `json:"object"`
		Label  string     `json:"label"`
		IDs    string     `json:"ids,omitempty"`
		Note   string     `json:"note,omitempty"`
		Calls  []pageCall `json:"calls"`
	}
	pageCall struct {
		Number      int          `json:"number"`
		RPC         string       `json:"rpc"`
		Verb        string       `json:"verb,omitempty"`
		Effect      story.Effect `json:"effect"`
		Works       bool         `json:"works,omitempty"`
		Failed      bool         `json:"failed,omitempty"`
		Start       int64        `json:"start"`
		Length      int64        `json:"length"`
		Timing      string       `json:"timing"`
		Table       story.Table  `json:"table"`
		Details     [][2]string  `json:"details,omitempty"`
		HTTP        []string     `json:"http,omitempty"`
		Diagnostics []diagnostic `json:"diagnostics,omitempty"`
	}
)

// Page writes the story as one HTML file that loads nothing and runs no script but its own.
func Page(w io.Writer, s *story.Story, title string, warnings []string) error {
	var processes []pageProcess
	calls := 0
	for _, process := range s.Processes {
		processes, calls = append(processes, newPageProcess(process)), calls+process.Calls()
	}
	return pageTemplate.Execute(w, struct {
		Title, Summary, Policy string
		Warnings               []string
		Style                  template.CSS
		Script                 template.JS
		Processes              []pageProcess
	}{
		Title:    termtext.Escape(title),
		Summary:  count(calls, "call", "calls") + " in " + count(len(processes), "provider process", "provider processes"),
		Policy:   fmt.Sprintf("default-src 'none'; style-src '%s'; script-src '%s'", digest(pageCSS), digest(pageJS)),
		Warnings: warnings, Style: template.CSS(pageCSS), Script: template.JS(pageJS), Processes: processes,
	})
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

func newPageProcess(process *story.Process) pageProcess {
	p := pageProcess{
		Title: processTitle(process), Facts: processFacts(process), Phase: process.Phase,
		Length: process.End.Sub(process.Start).Microseconds(),
	}
	for _, lane := range process.Lanes {
		l := pageLane{Object: lane.Object.Number, Label: termtext.Escape(lane.Label), IDs: ids(lane), Note: lane.Note}
		for _, step := range lane.Steps {
			l.Calls = append(l.Calls, newPageCall(process, step))
		}
		p.Lanes = append(p.Lanes, l)
	}
	return p
}

// newPageCall escapes as for a terminal: a browser too hides control characters and obeys those
// that reorder text.
func newPageCall(process *story.Process, step *story.Step) pageCall {
	c := pageCall{
		Number: step.Number, RPC: termtext.Escape(step.RPC), Verb: step.Verb, Effect: step.Effect, Works: step.Works(), Failed: step.Failed(),
		Start: step.Offset(process).Microseconds(), Length: step.Microseconds,
		Timing: fmt.Sprintf("at %s, took %s", story.Span(step.Offset(process)), story.Span(step.Duration())),
		Table:  step.Table(), Diagnostics: diagnostics(step),
	}
	for i, row := range c.Table.Rows {
		c.Table.Rows[i].Path = termtext.Escape(row.Path)
		for j, cell := range row.Cells {
			row.Cells[j] = termtext.Escape(cell)
		}
	}
	for _, detail := range step.Details() {
		c.Details = append(c.Details, [2]string{termtext.Escape(detail.Name), escapeLines(story.FormatLong(detail.Value))})
	}
	for _, exchange := range step.HTTP {
		c.HTTP = append(c.HTTP, exchangeText(exchange))
	}
	return c
}
