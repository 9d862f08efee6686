package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"terraform-provider-custom/cmd/internal/kindindex"
	"terraform-provider-custom/cmd/internal/packed"
	"terraform-provider-custom/items"
	"terraform-provider-custom/items/kindfile"
	"terraform-provider-custom/tfprotov6server"
)

// ownPackage returns the zero value unless this program is that of a packed provider.
func ownPackage() packed.Package {
	// os.Executable would follow a link, and lose the name under which the program was started.
	if program, err := exec.LookPath(os.Args[0]); err == nil {
		if pkg, ok := packed.Find(program); ok {
			return pkg
		}
	}
	return packed.Package{}
}

// loaded is a provider, or the mistakes that keep it from starting.
type loaded struct {
	provider items.Provider
	mistakes []string
	// With an index, the declared kinds are deferred.
	index    *kindindex.Index
	deferred []tfprotov6server.DeferredKind
}

// load reads the kinds beside a packed provider, or else those of the root module.
func load(pkg packed.Package) loaded {
	var files kindfile.Files
	if pkg.Name == "" {
		files = kindfile.Read(".", os.Getenv(kindfile.EnvKinds))
	} else {
		files = kindfile.ReadPaths(pkg.Dir)
	}
	if !kindindex.Worthwhile(files) {
		parsed, _ := parse(pkg.Name, files)
		return parsed
	}
	if pkg.Name != "" {
		if indexed, ok := openIndex(pkg.Name, files, filepath.Join(pkg.Dir, kindindex.PackedName), kindindex.Key(pkg.Name, files, version)); ok {
			return indexed
		}
	}
	return loadCached(pkg.Name, files)
}

// loadCached keeps an index in Terraform's own folder, which version control ignores already.
func loadCached(name string, files kindfile.Files) loaded {
	path := filepath.Join(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"), items.Provider{Name: name}.LocalName()+"."+kindindex.PackedName)
	build, unknownBuild := ownBuild()
	key := kindindex.Key(name, files, build)
	if indexed, ok := openIndex(name, files, path, key); ok {
		return indexed
	}
	parsed, outline := parse(name, files)
	if len(parsed.mistakes) == 0 && unknownBuild == nil {
		// A folder that is missing or read-only only makes the next start slower.
		if save(path, func() ([]byte, error) { return kindindex.Encode(key, parsed.provider, outline) }) == nil {
			parsed.index = kindindex.Open(path, key)
		}
	}
	return parsed
}

// ownBuild changes whenever the program is built or installed again.
func ownBuild() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	info, err := os.Stat(program)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(version, program, info.Size(), info.ModTime().UnixNano()), nil
}

func parse(name string, files kindfile.Files) (loaded, kindfile.Outline) {
	provider, outline, mistakes := files.ParseWithOutline(name)
	parsed := loaded{provider: withBuiltIn(provider)}
	for _, mistake := range mistakes {
		parsed.mistakes = append(parsed.mistakes, kindfile.Describe(mistake))
	}
	return parsed, outline
}

func openIndex(name string, files kindfile.Files, path, key string) (loaded, bool) {
	index := kindindex.Open(path, key)
	if index == nil {
		return loaded{}, false
	}
	provider, deferred, err := index.Provider(name, files)
	return loaded{provider: withBuiltIn(provider), index: index, deferred: deferred}, err == nil
}

func withBuiltIn(provider items.Provider) items.Provider {
	if !provider.Packed() {
		provider.Kinds = append(provider.Kinds, items.Item())
	}
	return provider
}

// save renames a whole file into place, since other processes may be reading it.
func save(path string, content func() ([]byte, error)) error {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return err
	}
	text, err := content()
	if err == nil {
		_, err = file.Write(text)
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
