package localapi

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const servePathVariable = "LOCALAPI_TEST_SERVE"

// TestMain doubles as the process to kill. It prints its URL and serves until its input ends.
func TestMain(m *testing.M) {
	path := os.Getenv(servePathVariable)
	if path == "" {
		os.Exit(m.Run())
	}
	server, err := Open(Options{Path: path})
	if err != nil {
		panic(err)
	}
	fmt.Println(httptest.NewServer(server).URL)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func startProcess(t *testing.T, path string) (url string, kill func()) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), servePathVariable+"="+path), os.Stderr
	_, err := cmd.StdinPipe()
	require.NoError(t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	return strings.TrimSpace(line), func() {
		assert.NoError(t, cmd.Process.Kill())
		assert.Error(t, cmd.Wait())
	}
}

func TestFileInUseByAnotherProcess(t *testing.T) {
	path := tempPath(t)
	_, kill := startProcess(t, path)
	defer kill()
	_, err := Open(Options{Path: path})
	assert.ErrorContains(t, err, "another process is using it")
}

// attempt is a create that was sent, and its Location if it was acknowledged.
type attempt struct{ name, location string }

func (at attempt) body() string { return `{"name":"` + at.name + `"}` }

// createUntilFailure reports every create, the last being one whose outcome is unknown.
func createUntilFailure(url, prefix string, attempts chan<- attempt) {
	for i := 0; ; i++ {
		at := attempt{name: fmt.Sprint(prefix, i)}
		req, _ := http.NewRequest(http.MethodPost, url+"/items", strings.NewReader(at.body()))
		req.Header.Set("Idempotency-Key", at.name)
		if resp, err := http.DefaultClient.Do(req); err == nil {
			at.location = resp.Header.Get("Location")
			_ = resp.Body.Close()
		}
		attempts <- at
		if at.location == "" {
			return
		}
	}
}

func TestAcknowledgedWritesSurviveAKill(t *testing.T) {
	const writers, killAfter = 10, 100
	path := tempPath(t)
	url, kill := startProcess(t, path)

	attempts := make(chan attempt, 1000)
	var running sync.WaitGroup
	for w := range writers {
		running.Go(func() { createUntilFailure(url, fmt.Sprintf("w%d-", w), attempts) })
	}
	go func() {
		running.Wait()
		close(attempts)
	}()
	var sent []attempt
	for at := range attempts {
		if sent = append(sent, at); len(sent) == killAfter {
			kill()
		}
	}
	require.GreaterOrEqual(t, len(sent), killAfter+writers)

	a := open(t, Options{Path: path})
	for _, at := range sent {
		if at.location != "" {
			assert.Equal(t, at.name, a.do("GET", at.location, "").item(200).Name)
		}
		// An item stored without its key would make this a 409.
		a.do("POST", "/items", at.body(), "Idempotency-Key", at.name).item(201)
	}
}
