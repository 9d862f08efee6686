package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"terraform-provider-custom/apiclient/localapi"
	"terraform-provider-custom/cmd/internal/testapi"
	"terraform-provider-custom/cmd/internal/tfcli"
)

// subject is a resource type to measure.
type subject struct{ resourceType, provider, source string }

var (
	builtin  = subject{resourceType: "terraform_data"}
	custom   = subject{"custom_item", "custom", "cmd/terraform-provider-custom"}
	twin     = subject{"twin_item", "twin", "testdata/twin"}
	subjects = []subject{builtin, custom, twin}
)

const (
	description = "An item for the benchmark"
	tags        = "bench,eu"
)

// config takes for_each from locals. Written inline, Terraform would compute it anew for each object.
func (s subject) config(objects int) string {
	values := fmt.Sprintf("name = each.key\ndescription = %q\ntags = %q\n", description, tags)
	var requirements string
	if s == builtin {
		values = "input = {\n" + values + "}\n"
	} else {
		requirements = fmt.Sprintf("terraform {\nrequired_providers {\n%[1]s = { source = \"local/%[1]s\" }\n}\n}\n", s.provider)
	}
	names := map[string]int{}
	for i := range objects {
		names[name(i)] = i
	}
	encoded, _ := json.Marshal(names) // A map of strings to integers always encodes, and is valid HCL.
	return fmt.Sprintf("%slocals {\nnames = %s\n}\nresource %q \"all\" {\nfor_each = local.names\n%s}\n", requirements, encoded, s.resourceType, values)
}

func name(i int) string { return fmt.Sprintf("item-%05d", i) }

// module is a root module with an API of its own.
type module struct {
	subject
	objects   int
	workspace tfcli.Workspace
	api       *testapi.Full
	server    *httptest.Server

	latency, requests, connections atomic.Int64
}

func (b *bench) open(s subject, objects int) (*module, error) {
	dir := filepath.Join(b.dir, fmt.Sprint(s.resourceType, "-", objects))
	if err := errors.Join(os.Mkdir(dir, 0o755), os.WriteFile(filepath.Join(dir, "main.tf"), []byte(s.config(objects)), 0o644)); err != nil {
		return nil, err
	}
	api, err := testapi.OpenFull(localapi.Options{Path: filepath.Join(dir, "items.db")})
	if err != nil {
		return nil, err
	}
	m := &module{subject: s, objects: objects, api: api}
	m.server = httptest.NewUnstartedServer(m)
	m.server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			m.connections.Add(1)
		}
	}
	m.server.Start()
	m.workspace = tfcli.Workspace{CLI: b.cli, Dir: dir, Timeout: time.Hour, Env: []string{
		"HOME=" + dir, "TF_CLI_CONFIG_FILE=" + b.cliConfig(), "CHECKPOINT_DISABLE=1", "CUSTOM_API_URL=" + m.server.URL,
	}}
	_, err = m.run(step{args: []string{"init"}})
	return m, err
}

func (m *module) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.requests.Add(1)
	time.Sleep(time.Duration(m.latency.Load()))
	m.api.ServeHTTP(w, r)
}

func (m *module) close() error {
	m.server.Close()
	return m.api.Close()
}

func (m *module) run(next step) (sample, error) {
	m.latency.Store(int64(next.latency))
	start := time.Now()
	result, err := m.workspace.Run(next.args...)
	wall := time.Since(start)
	if err != nil || result.ExitCode != 0 {
		return sample{}, errors.Join(err, fmt.Errorf("%s of %s exited with %d:\n%.2000s", next.args[0], m.resourceType, result.ExitCode, result.Stderr))
	}
	used, err := takeUsage(m.workspace.Dir)
	return sample{wall.Seconds(), used.CPU, used.MiB, float64(m.requests.Swap(0)), float64(m.connections.Swap(0))}, err
}

// fill puts the objects straight into the API and the state. Terraform writes its whole state after
// each create, and would take most of an hour over ten thousand.
func (m *module) fill() error {
	var seed, instances []map[string]any
	for i := range m.objects {
		seed = append(seed, map[string]any{"name": name(i), "description": description, "tags": tags})
	}
	encoded, err := json.Marshal(seed)
	if err = errors.Join(err, m.api.Seed(bytes.NewReader(encoded))); err != nil {
		return err
	}
	held, err := m.api.Items()
	if err != nil {
		return err
	}
	for _, item := range held {
		instances = append(instances, map[string]any{"index_key": item["name"], "attributes": item, "identity": map[string]any{"id": item["id"]}})
	}
	state, err := json.Marshal(map[string]any{"version": 4, "serial": 1, "lineage": "bench", "resources": []map[string]any{{
		"mode": "managed", "type": m.resourceType, "name": "all", "instances": instances,
		"provider": `provider["registry.terraform.io/local/` + m.provider + `"]`,
	}}})
	return errors.Join(err, os.WriteFile(filepath.Join(m.workspace.Dir, "terraform.tfstate"), state, 0o644))
}
