// Package review is the command `customctl review`: its flags, its input and its exit status.
// Reading a plan, judging it and showing it belong to planfile, findings and render.
package review

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"terraform-provider-custom/cmd/customctl/internal/exit"
	"terraform-provider-custom/cmd/customctl/internal/review/findings"
	"terraform-provider-custom/cmd/customctl/internal/review/planfile"
	"terraform-provider-custom/cmd/customctl/internal/review/render"
	"terraform-provider-custom/cmd/customctl/internal/termtext"
)

// destroys is the exit status of a plan that destroys something that is not allowed. Every error,
// a usage error included, exits with 1.
const destroys exit.Status = 2

var formats = map[string]func(io.Writer, *findings.Report) error{
	"text":     render.Text,
	"markdown": render.Markdown,
	"json":     render.JSON,
}

type options struct {
	allow  []string
	format string
	read   planfile.Options
}

// Command returns `customctl review`.
func Command() *cobra.Command {
	var o options
	command := &cobra.Command{
		Use:   "review PLAN",
		Short: "Show what a plan destroys and why, and fail if it does",
		Long: `Show what a plan destroys and why, for any provider.

PLAN is a saved plan (plan -out=PLAN), the output of "show -json" for one,
or - for standard input.

The exit status is 0 when the plan destroys nothing but what --allow names,
2 when it destroys or replaces anything else, and 1 on any error.

A pattern matches a whole address. * stands for any run of characters and \*
for a star. Brackets, dots and quotes stand for themselves.`,
		Example: `  terraform plan -out=tfplan && customctl review tfplan
  terraform show -json tfplan | customctl review - --format markdown
  customctl review tfplan --allow 'custom_item.cache[*]' --allow 'module.preview.*'`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("review takes one plan, a file or - for standard input, and was given %d", len(args))
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error { return o.run(command, args[0]) },
	}
	flags := command.Flags()
	// Not StringSlice, which would split a key at a comma and eat its quotes.
	flags.StringArrayVar(&o.allow, "allow", nil, "accept the destruction of addresses that match `PATTERN` (repeatable)")
	flags.StringVar(&o.format, "format", "text", "the output's `FORMAT`: text, markdown or json")
	flags.StringVar(&o.read.CLI, "cli", "", "the `PROGRAM` that made a saved plan (default terraform, then tofu)")
	flags.StringVar(&o.read.Dir, "chdir", "", "the `FOLDER` in which a saved plan was made (default the current one)")
	flags.BoolVar(&o.read.AllowPartial, "allow-partial", false, "accept Terraform 1.5 JSON that leaves resources out, as after -target")
	return command
}

func (o options) run(command *cobra.Command, path string) error {
	write, ok := formats[o.format]
	if !ok {
		return fmt.Errorf("--format is %q, and must be text, markdown or json", o.format)
	}
	if slices.Contains(o.allow, "") {
		return errors.New("--allow has an empty pattern")
	}
	input, name := command.InOrStdin(), "standard input"
	if path != "-" {
		file, err := os.Open(path)
		if errors.Is(err, fs.ErrNotExist) && o.read.Dir != "" && !filepath.IsAbs(path) {
			return fmt.Errorf("%w: the plan's path starts in the current folder, not in that of --chdir", err)
		}
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }() // It is only read.
		input, name = file, path
	}
	plan, err := planfile.Read(command.Context(), input, o.read)
	if err != nil {
		return inputError(name, err)
	}
	report, err := findings.Review(plan, o.allow)
	if err != nil {
		return inputError(name, err)
	}
	if err := write(command.OutOrStdout(), report); err != nil {
		return err
	}
	if report.Blocked > 0 {
		return destroys
	}
	return nil
}

// inputError escapes an error that may quote the plan or a CLI. Further lines are indented, so
// that none can pass for a line of our own.
func inputError(name string, err error) error {
	lines := strings.Split(name+": "+err.Error(), "\n")
	for i, line := range lines {
		lines[i] = termtext.Escape(line)
	}
	return errors.New(strings.Join(lines, "\n  | "))
}
