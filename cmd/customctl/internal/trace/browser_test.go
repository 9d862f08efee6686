//go:build unix && external

package trace_test

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// browser drives one tab of headless Chromium, over the DevTools protocol on a pair of pipes.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	sent     int
	// events has the messages that were no replies.
	events []string
}

func startBrowser(t *testing.T) *browser {
	var program string
	for _, name := range []string{"google-chrome", "chromium-browser", "chromium"} {
		if path, err := exec.LookPath(name); err == nil {
			program = path
		}
	}
	require.NotEmpty(t, program, "the page is tested in Chromium, which is not on PATH")
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--disable-dev-shm-usage", "--hide-scrollbars", "--remote-debugging-pipe", "--user-data-dir=" + t.TempDir(),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	theirIn, commands, err := os.Pipe()
	require.NoError(t, err)
	replies, theirOut, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, replies.SetReadDeadline(time.Now().Add(5*time.Minute)))
	process := exec.Command(program, append(args, "about:blank")...)
	process.ExtraFiles, process.SysProcAttr = []*os.File{theirIn, theirOut}, &syscall.SysProcAttr{Setpgid: true}
	require.NoError(t, process.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-process.Process.Pid, syscall.SIGKILL) // It may have crashed.
		_ = process.Wait()
		require.NoError(t, commands.Close())
		require.NoError(t, replies.Close())
	})
	require.NoError(t, theirIn.Close())
	require.NoError(t, theirOut.Close())

	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	var tab struct{ TargetID, SessionID string }
	b.send("Target.createTarget", params{"url": "about:blank"}, &tab)
	b.send("Target.attachToTarget", params{"targetId": tab.TargetID, "flatten": true}, &tab)
	b.session = tab.SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.send(domain+".enable", nil, nil)
	}
	b.send("Emulation.setFocusEmulationEnabled", params{"enabled": true}, nil)
	return b
}

type params map[string]any

type reply struct {
	ID     int
	Method string
	Result json.RawMessage
	Error  json.RawMessage
}

func (b *browser) receive() (r reply) {
	text, err := b.replies.ReadString(0)
	require.NoError(b.t, err, "Chromium has stopped answering")
	require.NoError(b.t, json.Unmarshal([]byte(strings.TrimSuffix(text, "\x00")), &r))
	if r.Method != "" {
		b.events = append(b.events, text)
	}
	return r
}

func (b *browser) send(method string, parameters params, result any) {
	b.sent++
	text, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  params `json:"params,omitempty"`
	}{b.sent, b.session, method, parameters})
	require.NoError(b.t, err)
	_, err = b.commands.Write(append(text, 0))
	require.NoError(b.t, err)
	r := b.receive()
	for r.ID != b.sent {
		r = b.receive()
	}
	require.Empty(b.t, string(r.Error), method)
	if result != nil {
		require.NoError(b.t, json.Unmarshal(r.Result, result))
	}
}

// seen returns the events of one sort since the page was opened.
func (b *browser) seen(method string) (events []string) {
	for _, event := range b.events {
		if strings.Contains(event, `"method":"`+method+`"`) {
			events = append(events, event)
		}
	}
	return events
}

func (b *browser) open(page, fragment string, width, height int) {
	path := filepath.Join(b.t.TempDir(), "trace.html")
	require.NoError(b.t, os.WriteFile(path, []byte(page), 0o600))
	b.send("Emulation.setDeviceMetricsOverride", params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
	b.events = nil
	b.send("Page.navigate", params{"url": "file://" + path + fragment}, nil)
	for len(b.seen("Page.loadEventFired")) == 0 {
		b.receive()
	}
}

// evaluate returns the value of a JavaScript expression.
func evaluate[T any](b *browser, expression string) T {
	var outcome struct {
		Result           struct{ Value T }
		ExceptionDetails json.RawMessage
	}
	b.send("Runtime.evaluate", params{"expression": expression, "returnByValue": true, "awaitPromise": true}, &outcome)
	require.Empty(b.t, string(outcome.ExceptionDetails), expression)
	return outcome.Result.Value
}

type box struct{ Left, Right, Top, Bottom float64 }

func (b *browser) box(element string) box {
	return evaluate[box](b, element+".getBoundingClientRect().toJSON()")
}

// click presses the mouse over the middle of an element, and so misses one that is covered.
func (b *browser) click(element string) {
	evaluate[any](b, element+".scrollIntoView({block: 'center'})")
	at := b.box(element)
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		b.send("Input.dispatchMouseEvent", params{"type": event, "x": (at.Left + at.Right) / 2, "y": (at.Top + at.Bottom) / 2, "button": "left", "clickCount": 1}, nil)
	}
}

func (b *browser) press(keys ...string) {
	for _, key := range keys {
		down := params{"type": "keyDown", "key": key, "windowsVirtualKeyCode": map[string]int{"Tab": 9, "Enter": 13}[key]}
		if len(key) == 1 {
			down["text"] = key
		} else if key == "Enter" {
			down["text"] = "\r"
		}
		b.send("Input.dispatchKeyEvent", down, nil)
		b.send("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key}, nil)
	}
}
