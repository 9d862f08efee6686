//go:build unix

package serve

import (
	"io"
	"net/http"
	"net/http/httptrace"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestServeFinishesARequestBeforeItStops(t *testing.T) {
	p := command(t, "serve", "--listen", ":0", "--token", "t0ken", "--create-delay", "200ms").start()
	url := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(p.line())
	require.Regexp(t, "^401 ", call(url, "GET", "/items", nil))

	// "100 Continue" is proof that the handler has begun.
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{
		Got100Continue: func() { assert.NoError(t, p.Process.Signal(syscall.SIGTERM)) },
	})
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url+"/items", strings.NewReader(`{"name":"a"}`))
	require.NoError(t, err)
	req.Header = http.Header{"Expect": {"100-continue"}, "Authorization": {"Bearer t0ken"}}
	resp, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	_, err = io.Copy(io.Discard, resp.Body)
	require.NoError(t, err)
	require.NoError(t, resp.Body.Close())
	assert.Equal(t, http.StatusCreated, resp.StatusCode)

	banner, status := p.finish()
	assert.Zero(t, status)
	assert.Contains(t, banner, "export CUSTOM_API_URL='"+url+"'")
	assert.NotContains(t, banner, "t0ken")
}

func TestRunPassesOnTheExitStatus(t *testing.T) {
	for want, args := range map[int][]string{
		0:   {"true"},
		2:   {"sh", "-c", "exit 2"},
		126: {"./"},
		127: {"./absent"},
		137: {"sh", "-c", "kill -9 $$"},
	} {
		_, status := command(t, append([]string{"run", "--"}, args...)...).start().finish()
		assert.Equal(t, want, status, args)
	}
}

// terminate ends the program "signals", and proves that it saw nothing else first.
func terminate(t *testing.T, p *process) {
	t.Helper()
	require.NoError(t, p.Process.Signal(syscall.SIGTERM))
	rest, status := p.finish()
	assert.Equal(t, "terminated\n200", rest)
	assert.Equal(t, 7, status)
}

func TestRunRelaysSignalsAndKeepsTheAPIUp(t *testing.T) {
	p := command(t, "run", "--", "signals").start()
	require.Equal(t, "ready", p.line())
	for range 2 {
		require.NoError(t, p.Process.Signal(syscall.SIGINT))
		assert.Equal(t, "interrupt", p.line())
		assert.Equal(t, "200", p.line())
	}
	terminate(t, p)
}

func TestInterruptOfTheWholeGroupReachesACommandUnderAShell(t *testing.T) {
	p := command(t, "run", "--", "sh", "-c", "echo $$; trap : INT; signals; exit $?")
	p.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	shell, err := strconv.Atoi(p.start().line())
	require.NoError(t, err)
	require.Equal(t, "ready", p.line())
	group, err := syscall.Getpgid(shell)
	require.NoError(t, err)
	require.Equal(t, shell, group, "in our group it would get the signal both directly and from us")

	require.NoError(t, syscall.Kill(-p.Process.Pid, syscall.SIGINT))
	assert.Equal(t, "interrupt", p.line())
	assert.Equal(t, "200", p.line())

	require.NoError(t, syscall.Kill(-group, syscall.SIGTERM))
	rest, _ := p.finish()
	assert.Contains(t, rest, "terminated")
	assert.NotContains(t, rest, "interrupt")
}
