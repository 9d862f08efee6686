package pack

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// change is what is to be written to and removed from a folder. Names have slashes.
type change struct {
	dir      string
	writes   []write
	removals []string
}

type write struct {
	name    string
	content []byte
}

func (c *change) write(name string, content []byte) {
	c.writes = append(c.writes, write{name, content})
}

func (c *change) path(name string) string { return filepath.Join(c.dir, filepath.FromSlash(name)) }

// apply makes the whole change or none of it. Each file is written elsewhere and renamed, so that a web
// server never hands out half of one.
func (c *change) apply() (err error) {
	var undo undoList
	defer func() {
		if err != nil {
			undo.run()
		}
	}()
	if err := undo.mkdirAll(c.dir); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(c.dir, ".pack")
	if err != nil {
		return err
	}
	undo = append(undo, func() error { return os.RemoveAll(staging) })
	for i, w := range c.writes {
		if err := undo.place(filepath.Join(staging, strconv.Itoa(i)), c.path(w.name), w.content); err != nil {
			return err
		}
	}
	for _, name := range c.removals {
		if err := errors.Join(undo.remember(c.path(name)), os.Remove(c.path(name))); err != nil {
			return err
		}
	}
	return os.Remove(staging)
}

// undoList has the steps that put a folder back as it was.
type undoList []func() error

func (u undoList) run() {
	for _, step := range slices.Backward(u) {
		_ = step() // The failure that led here is the one to report.
	}
}

func (u *undoList) place(staged, target string, content []byte) error {
	if err := u.mkdirAll(filepath.Dir(target)); err != nil {
		return err
	}
	if err := errors.Join(u.remember(target), os.WriteFile(staged, content, 0o644)); err != nil {
		return err
	}
	return os.Rename(staged, target)
}

// remember notes a file's content, or that there is no such file.
func (u *undoList) remember(file string) error {
	held, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		*u = append(*u, func() error { return os.Remove(file) })
		return nil
	} else if err == nil {
		*u = append(*u, func() error { return os.WriteFile(file, held, 0o644) })
	}
	return err
}

func (u *undoList) mkdirAll(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := u.mkdirAll(filepath.Dir(dir)); err != nil {
		return err
	}
	*u = append(*u, func() error { return os.Remove(dir) })
	return os.MkdirAll(dir, 0o755)
}
