// Package tracefile reads the lines of a trace. It knows nothing of what the calls mean.
package tracefile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"terraform-provider-custom/tfprotov6server/trace/record"
)

const howToTrace = "record one with `CUSTOM_TRACE=trace.jsonl terraform plan`"

// Trace is what could be read of a file.
type Trace struct {
	Calls []*record.Call
	// Warnings tell of the lines that were left out.
	Warnings []string
}

// Read reads a trace that has at least one call. A line that a full disk or a killed process has
// damaged costs only itself. No error quotes the input, which may be a file of secrets.
func Read(r io.Reader) (*Trace, error) {
	input := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), 1<<20)
	if err := identify(input); err != nil {
		return nil, err
	}
	trace := &Trace{}
	var damaged []int
	cutOff := false
	for number, last := 1, false; !last; number++ {
		line, err := input.ReadBytes('\n')
		if last = errors.Is(err, io.EOF); err != nil && !last {
			return nil, err
		}
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		switch call, ok := decode(line); {
		case call.Version > record.Version:
			return nil, fmt.Errorf("line %d has format version %d, and this customctl reads up to %d: use the customctl of the provider's release",
				number, call.Version, record.Version)
		case ok:
			trace.Calls = append(trace.Calls, call)
		case last:
			cutOff = true
		default:
			damaged = append(damaged, number)
		}
	}
	trace.warn(damaged, cutOff)
	if len(trace.Calls) == 0 {
		return nil, errors.New("it holds no whole call: " + strings.Join(trace.Warnings, "; "))
	}
	return trace, nil
}

// identify looks at the start alone, so that a large file of another kind is refused at once.
func identify(input *bufio.Reader) error {
	head, err := input.Peek(4096)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	switch text := strings.TrimSpace(string(head)); {
	case text == "":
		return errors.New("it is empty, so no provider process has written to it: " + howToTrace)
	case record.Opens(text):
		return nil
	}
	return fmt.Errorf("this is not a trace, in which each line is one JSON object that starts with %s ...; %s", record.Opening, howToTrace)
}

func decode(line []byte) (_ *record.Call, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber()
	call := &record.Call{}
	if decoder.Decode(call) != nil || len(bytes.TrimSpace(line[decoder.InputOffset():])) > 0 {
		return call, false
	}
	return call, call.Version > 0 && call.Process != "" && call.RPC != "" && !call.Start.IsZero() && call.Microseconds >= 0
}

func (t *Trace) warn(damaged []int, cutOff bool) {
	switch {
	case len(damaged) == 1:
		t.Warnings = append(t.Warnings, fmt.Sprintf("line %d is damaged, and was left out", damaged[0]))
	case len(damaged) > 1:
		t.Warnings = append(t.Warnings, fmt.Sprintf("%d lines are damaged, and were left out; the first is line %d", len(damaged), damaged[0]))
	}
	if cutOff {
		t.Warnings = append(t.Warnings, "the last line is cut off, and was left out")
	}
}
