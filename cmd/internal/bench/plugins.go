package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"terraform-provider-custom/cmd/internal/tfcli"
)

// Terraform does not say what a plugin used. So each is started through this program, which waits
// for it and appends its usage to a file in the root module.
const (
	measureCommand = "measure"
	usageFile      = "usage.jsonl"
)

type usage struct{ CPU, MiB float64 }

// installPlugins builds both as a release would, into a mirror. Each lies beside the script that
// starts it, so that Terraform still hashes it on every command.
func (b *bench) installPlugins() error {
	self, err := b.copySelf()
	if err != nil {
		return err
	}
	mirror := filepath.Join(b.dir, "mirror")
	for _, s := range []subject{custom, twin} {
		dir := filepath.Join(mirror, "registry.terraform.io", "local", s.provider, "0.1.0", runtime.GOOS+"_"+runtime.GOARCH)
		plugin := filepath.Join(dir, "plugin")
		build := exec.Command("go", "build", "-ldflags=-s -w", "-o", plugin, ".")
		build.Dir, build.Stderr = filepath.Join(tfcli.Root(), s.source), os.Stderr
		if err := build.Run(); err != nil {
			return err
		}
		script := fmt.Sprintf("#!/bin/sh\nexec '%s' %s '%s'\n", self, measureCommand, plugin)
		if err := os.WriteFile(filepath.Join(dir, "terraform-provider-"+s.provider), []byte(script), 0o755); err != nil {
			return err
		}
	}
	return os.WriteFile(b.cliConfig(), fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror), 0o644)
}

// copySelf lets a kept working directory run after "go run" has deleted this program.
func (b *bench) copySelf() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}
	copied := filepath.Join(b.dir, "bench")
	return copied, os.WriteFile(copied, program, 0o755)
}

func (b *bench) cliConfig() string { return filepath.Join(b.dir, "cli.tfrc") }

func measure(plugin string, args []string) {
	cmd := exec.Command(plugin, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
	ended := cmd.ProcessState
	file, err := os.OpenFile(usageFile, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err == nil {
		used := usage{CPU: (ended.UserTime() + ended.SystemTime()).Seconds(), MiB: float64(tfcli.PeakMemory(ended)) / (1 << 20)}
		err = errors.Join(json.NewEncoder(file).Encode(used), file.Close())
	}
	if err != nil {
		log.Fatal(err)
	}
}

// takeUsage adds up the CPU time of one command's plugin processes, and takes their highest peak.
func takeUsage(dir string) (total usage, _ error) {
	file, err := os.Open(filepath.Join(dir, usageFile))
	if errors.Is(err, fs.ErrNotExist) {
		return total, nil // terraform_data has no plugin
	}
	for lines := json.NewDecoder(file); err == nil; {
		var used usage
		err = lines.Decode(&used)
		total = usage{total.CPU + used.CPU, max(total.MiB, used.MiB)}
	}
	if !errors.Is(err, io.EOF) {
		return total, err
	}
	return total, errors.Join(file.Close(), os.Remove(file.Name()))
}
