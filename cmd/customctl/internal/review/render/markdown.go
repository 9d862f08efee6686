package render

import (
	"io"
	"strings"

	"terraform-provider-custom/cmd/customctl/internal/review/findings"
	"terraform-provider-custom/cmd/customctl/internal/termtext"
)

// Markdown writes the report for a pull request or a job summary. It uses lists and no tables,
// in whose cells even a code span cannot hold every character.
func Markdown(w io.Writer, report *findings.Report) error {
	sign := "✅"
	if report.Blocked > 0 {
		sign = "🛑"
	} else if len(report.Destroys)+len(report.Warnings) > 0 {
		sign = "⚠️"
	}
	var b strings.Builder
	b.WriteString("## " + sign + " " + verdict(report) + "\n\n" + tally(report) + "\n")
	for _, s := range outline(report) {
		if s.minor {
			b.WriteString("\n<details><summary>" + s.title + "</summary>\n\n" + s.markdown() + "\n</details>\n")
		} else {
			b.WriteString("\n### " + s.title + "\n\n" + s.markdown())
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func (s section) markdown() string {
	var b strings.Builder
	for _, it := range s.items {
		b.WriteString("- " + codeSpan(it.symbol) + " " + it.head.markdown() + "\n")
		for _, detail := range it.details {
			b.WriteString("  - " + detail.markdown() + "\n")
		}
	}
	if len(s.hcl) > 0 {
		// No line starts with the plan's text, so none can close the fence.
		b.WriteString("```hcl\n")
		for _, source := range s.hcl {
			b.WriteString(termtext.Escape(source) + "\n")
		}
		b.WriteString("```\n")
	}
	return b.String()
}

// Prose is our own but for a few of the plan's words, such as a reason that is new to us.
var proseEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", `*`, `\*`, `_`, `\_`, `[`, `\[`, `]`, `\]`, `~`, `\~`, `$`, `\$`, `<`, `&lt;`, `&`, `&amp;`,
)

func (l line) markdown() string {
	var b strings.Builder
	for _, s := range l {
		if text := termtext.Escape(s.text); s.code {
			b.WriteString(codeSpan(text))
		} else {
			b.WriteString(proseEscaper.Replace(text))
		}
	}
	return b.String()
}

// codeSpan delimits one line of text with more backticks than it has in a row. Nothing inside is
// then markup, a link or a mention.
func codeSpan(text string) string {
	longest, run := 0, 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	if longest > 0 {
		text = " " + text + " " // Markdown drops these again.
	}
	fence := strings.Repeat("`", longest+1)
	return fence + text + fence
}
