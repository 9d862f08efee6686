// Package kindfile reads *.kinds.hcl into kinds, and finds every mistake in them: items.NewKind
// trusts what it is given, and only here is it known on which line a mistake stands.
//
// It knows nothing of RPCs or HTTP clients, and reads no environment variable itself.
package kindfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"terraform-provider-custom/items"
)

const (
	// EnvKinds names the variable that lists kind files and folders, in the manner of PATH.
	EnvKinds = "CUSTOM_KINDS"
	// Suffix ends the name of each kind file in a folder.
	Suffix = ".kinds.hcl"
)

// Load returns the kinds declared in dir or, if list is not empty, in the files and folders that
// it names, relative to dir. Every diagnostic is an error, and with any there are no kinds.
func Load(dir, list string) ([]*items.Kind, hcl.Diagnostics) {
	var paths []string
	for _, entry := range filepath.SplitList(list) {
		if filepath.IsAbs(entry) {
			paths = append(paths, entry)
		} else if entry != "" {
			paths = append(paths, filepath.Join(dir, entry))
		}
	}
	if len(paths) == 0 {
		return LoadPaths(filepath.Clean(dir))
	}
	return load(paths, "Correct it in "+EnvKinds+", or take it out.")
}

// LoadPaths returns the kinds declared in the files, whatever their names, and in the folders.
func LoadPaths(paths ...string) ([]*items.Kind, hcl.Diagnostics) { return load(paths, "") }

func load(paths []string, remedy string) ([]*items.Kind, hcl.Diagnostics) {
	r := &report{}
	var declared []*kind
	var seen []fs.FileInfo
	for _, path := range paths {
		files, err := filesAt(path)
		if err != nil {
			r.unreadable(path, err, remedy)
		}
		for _, file := range files {
			// A file that is named twice, or beside its folder, declares nothing twice.
			if info, err := os.Stat(file); err == nil {
				if slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
					continue
				}
				seen = append(seen, info)
			}
			source, err := readSource(file)
			if err != nil {
				r.unreadable(file, err, "")
				continue
			}
			declared = append(declared, decodeFile(r, file, source)...)
		}
	}
	return build(r, declared)
}

func build(r *report, declared []*kind) ([]*items.Kind, hcl.Diagnostics) {
	checkTypeNames(declared)
	if len(r.mistakes) > 0 {
		return nil, r.sorted()
	}
	var kinds []*items.Kind
	for _, k := range declared {
		kinds = append(kinds, items.NewKind(k.Definition))
	}
	return kinds, nil
}

// filesAt lists a folder and does not glob it, because its name may hold brackets or stars.
func filesAt(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	var files []string
	for _, entry := range entries {
		// Editors keep locks and backups under names that start with one of these.
		if name := entry.Name(); strings.HasSuffix(name, Suffix) && strings.IndexAny(name, ".#~") != 0 && !entry.IsDir() {
			files = append(files, filepath.Join(path, name))
		}
	}
	return files, err
}

func (r *report) unreadable(path string, err error, remedy string) {
	if inPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = inPath.Err
	}
	r.add(hcl.Range{Filename: path}, fmt.Sprintf("This cannot be read: %v", err), remedy)
}
