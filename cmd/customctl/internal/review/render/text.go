package render

import (
	"fmt"
	"io"
	"strings"

	"terraform-provider-custom/cmd/customctl/internal/review/findings"
	"terraform-provider-custom/cmd/customctl/internal/termtext"
)

// Text writes the report for a terminal or a log. The verdict comes first and last, because a
// long output is read from either end.
func Text(w io.Writer, report *findings.Report) error {
	painter := termtext.NewPainter(w)
	style := termtext.Bold
	if report.Blocked > 0 {
		style = termtext.BoldRed
	}
	headline := painter.Paint(style, verdict(report))

	var b strings.Builder
	sections := outline(report)
	if len(sections) > 0 {
		b.WriteString(headline + "\n\n")
	}
	for _, s := range sections {
		b.WriteString(painter.Paint(termtext.Bold, s.title) + "\n")
		for _, it := range s.items {
			b.WriteString(painter.Paint(it.style, fmt.Sprintf("  %3s %s", it.symbol, it.head.plain())) + "\n")
			for _, detail := range it.details {
				b.WriteString("        " + detail.plain() + "\n")
			}
		}
		for _, source := range s.hcl {
			b.WriteString("  " + termtext.Escape(source) + "\n")
		}
		b.WriteString("\n")
	}
	b.WriteString(tally(report) + "\n" + headline + "\n")
	_, err := io.WriteString(w, b.String())
	return err
}

func (l line) plain() string {
	var b strings.Builder
	for _, s := range l {
		b.WriteString(s.text)
	}
	return termtext.Escape(b.String())
}
