package pack

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/mod/sumdb/dirhash"

	"terraform-provider-custom/cmd/internal/kindindex"
	"terraform-provider-custom/cmd/internal/packed"
	"terraform-provider-custom/items/kindfile"
)

// files is content by name, with slashes in a path.
type files map[string][]byte

func (f files) names() []string { return slices.Sorted(maps.Keys(f)) }

var notInFileName = regexp.MustCompile(`[^a-z0-9._-]+`)

// renamed gives the kind files their names in the package, and sorts them by those. Neither the folder
// that a file was in nor the order of the arguments counts, since both would change the checksums.
func renamed(sources []kindfile.Source) []kindfile.Source {
	var all []kindfile.Source
	for _, source := range sources {
		// Every file system must tell the names apart, and the plugin skips one that starts with a dot.
		stem := strings.TrimSuffix(strings.ToLower(filepath.Base(source.Name)), kindfile.Suffix)
		stem = cmp.Or(strings.Trim(notInFileName.ReplaceAllString(stem, "-"), ".-"), "kinds")
		if strings.HasPrefix(stem, packed.FilePrefix) { // Terraform would try to run it
			stem = "kinds-" + stem
		}
		all = append(all, kindfile.Source{Name: stem, Text: source.Text})
	}
	byName := func(a, b kindfile.Source) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), bytes.Compare(a.Text, b.Text))
	}
	slices.SortFunc(all, byName)
	uses := map[string]int{}
	for i, source := range all {
		if uses[source.Name]++; uses[source.Name] > 1 {
			all[i].Name += fmt.Sprintf("+%d", uses[source.Name]) // no other name has a plus
		}
		all[i].Name += kindfile.Suffix
	}
	slices.SortFunc(all, byName)
	return all
}

// contents returns what goes beside the plugin: the kind files and, if they are large, their index.
// A plugin of another version than this program's ignores that.
func contents(name string, sources []kindfile.Source, ownVersion string) (files, error) {
	inPackage, all := kindfile.Files{Sources: renamed(sources)}, files{}
	for _, source := range inPackage.Sources {
		all[source.Name] = source.Text
	}
	if !kindindex.Worthwhile(inPackage) {
		return all, nil
	}
	provider, outline, mistakes := inPackage.ParseWithOutline(name)
	if len(mistakes) > 0 {
		return nil, mistakes
	}
	err := os.Setenv("TF_LOG_SDK_PROTO", "OFF") // or the plugin library logs the calls that make the index
	if err == nil {
		all[kindindex.PackedName], err = kindindex.Encode(kindindex.Key(name, inPackage, ownVersion), provider, outline)
	}
	return all, err
}

// archive is the zip for one platform.
type archive struct {
	platform string
	content  []byte
	// hash is the "h1:" checksum of the files in it, which lock files hold.
	hash string
}

// buildArchives zips each plugin, under the provider's name, with the files that go beside it.
func buildArchives(r release, plugins []plugin, beside files) ([]archive, error) {
	all, failures := make([]archive, len(plugins)), make([]error, len(plugins))
	var work sync.WaitGroup
	for i, p := range plugins {
		work.Go(func() {
			program := packed.ProgramName(r.name(), r.version, p.goos)
			held := files{program: p.program}
			maps.Copy(held, beside)
			content, badZip := zipped(held, program)
			hash, badHash := dirhash.Hash1(held.names(), func(name string) (io.ReadCloser, error) {
				return io.NopCloser(bytes.NewReader(held[name])), nil
			})
			all[i], failures[i] = archive{p.platform(), content, hash}, errors.Join(badZip, badHash)
		})
	}
	work.Wait()
	return all, errors.Join(failures...)
}

// zipTime stands in for the files' times, so that the same files give the same bytes.
var zipTime = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

func zipped(held files, program string) ([]byte, error) {
	var content bytes.Buffer
	w := zip.NewWriter(&content)
	w.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, flate.BestSpeed) })
	for _, name := range held.names() {
		header, mode := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: zipTime}, fs.FileMode(0o644)
		if name == program {
			mode = 0o755
		}
		header.SetMode(mode)
		entry, err := w.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(held[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return content.Bytes(), err
}
