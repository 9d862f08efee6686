// Package trace is the command `customctl trace`: its flags, its input and its output. Reading a
// trace, ordering it and showing it belong to tracefile, story and render.
package trace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"terraform-provider-custom/cmd/customctl/internal/termtext"
	"terraform-provider-custom/cmd/customctl/internal/trace/render"
	"terraform-provider-custom/cmd/customctl/internal/trace/story"
	"terraform-provider-custom/cmd/customctl/internal/trace/tracefile"
)

// pageMode is the trace's own, since the page holds the same values.
const pageMode = 0o600

type options struct {
	rpcs, objects []string
	full          bool
	page          string
}

// Command returns `customctl trace`.
func Command() *cobra.Command {
	var o options
	command := &cobra.Command{
		Use:   "trace FILE",
		Short: "Show what Terraform and the provider said to each other",
		Long: `Show what Terraform and the provider said to each other, by process and by object.

FILE is a trace, which the provider writes where CUSTOM_TRACE says, or - for
standard input.`,
		Example: `  CUSTOM_TRACE=trace.jsonl terraform apply
  customctl trace trace.jsonl --rpc plan,apply --object database
  customctl trace trace.jsonl --html trace.html`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("trace takes one trace, a file or - for standard input, and was given %d", len(args))
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if err := o.run(command, args[0]); err != nil {
				return errors.New(termtext.Escape(err.Error())) // it may quote the trace
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&o.rpcs, "rpc", nil, "keep the calls whose RPC has `TEXT` in its name (repeatable, or with commas)")
	flags.StringArrayVar(&o.objects, "object", nil, "keep the calls about the object with this `NAME`, id, type or #number (repeatable)")
	flags.BoolVar(&o.full, "full", false, "show every field of every call, and shorten nothing")
	flags.StringVar(&o.page, "html", "", "write a page with a timeline to `FILE` instead, or - for standard output")
	return command
}

func (o options) run(command *cobra.Command, path string) error {
	if command.Flags().Changed("html") && o.page == "" {
		return errors.New("--html needs the name of a file")
	}
	input, name := command.InOrStdin(), "standard input"
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }() // It is only read.
		input, name = file, path
	}
	if isFile(input, o.page) {
		return fmt.Errorf("--html names the trace itself, %s, which the page would overwrite", o.page)
	}
	trace, err := tracefile.Read(input)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for _, warning := range trace.Warnings {
		command.PrintErrln(termtext.Escape("customctl: warning: " + name + ": " + warning))
	}
	told := story.Tell(trace.Calls)
	if err := told.Keep(o.rpcs, o.objects); err != nil {
		return err
	}

	switch o.page {
	case "":
		return render.Text(command.OutOrStdout(), told, o.full)
	case "-":
		return render.Page(command.OutOrStdout(), told, filepath.Base(name), trace.Warnings)
	}
	var page bytes.Buffer
	if err := render.Page(&page, told, filepath.Base(name), trace.Warnings); err != nil {
		return err
	}
	return os.WriteFile(o.page, page.Bytes(), pageMode)
}

func isFile(input io.Reader, path string) bool {
	file, ok := input.(*os.File)
	if !ok {
		return false
	}
	opened, openedErr := file.Stat()
	named, namedErr := os.Stat(path)
	return openedErr == nil && namedErr == nil && os.SameFile(opened, named)
}
