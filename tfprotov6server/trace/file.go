package trace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"

	"terraform-provider-custom/tfprotov6server/trace/record"
)

const fileMode = 0o600

// file is a trace that other processes append to as well. Each line is one write in append mode,
// which a local file system does not interleave with another.
type file struct {
	*os.File
	mu sync.Mutex
	// midLine says that the file may end in part of a line, as after a full disk.
	midLine bool
}

func openFile(path string) (*file, error) {
	// A pipe that nobody reads would stall the apply.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	opened, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, fileMode)
	if err != nil {
		return nil, err
	}
	f := &file{File: opened}
	if err := f.takeOver(); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// takeOver refuses a file that is something else, which a line of JSON would ruin.
func (f *file) takeOver() error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if size := info.Size(); size > 0 {
		head, last := make([]byte, min(size, int64(len(record.Opening)))), make([]byte, 1)
		_, headErr := f.ReadAt(head, 0)
		_, lastErr := f.ReadAt(last, size-1)
		if err := errors.Join(headErr, lastErr); err != nil {
			return err
		}
		if !record.Opens(string(head)) {
			return fmt.Errorf("%s exists and does not start as a trace does", f.Name())
		}
		f.midLine = last[0] != '\n'
	}
	if info.Mode().Perm() == fileMode {
		return nil
	}
	return f.Chmod(fileMode)
}

func (f *file) append(call *record.Call) error {
	text := bytes.NewBufferString("\n")
	encoder := json.NewEncoder(text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(call); err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.midLine {
		text.Next(1)
	}
	written, err := f.Write(text.Bytes())
	if written > 0 {
		f.midLine = err != nil
	}
	return err
}
