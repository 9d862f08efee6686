package serve

import (
	"fmt"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// onTerminal gives the process a terminal of its own, and returns its keyboard.
func onTerminal(t *testing.T, p *process) *os.File {
	t.Helper()
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, keyboard.Close()) })
	require.NoError(t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	n, err := unix.IoctlGetUint32(int(keyboard.Fd()), unix.TIOCGPTN)
	require.NoError(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", n), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, terminal.Close()) })

	p.Stdin = terminal
	p.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	return keyboard
}

func TestCtrlCOnATerminalArrivesOnce(t *testing.T) {
	p := command(t, "run", "--", "sh", "-c", `read answer; echo "$answer"; exec signals`)
	keyboard := onTerminal(t, p)
	p.start()
	_, err := keyboard.WriteString("yes\n")
	require.NoError(t, err)
	require.Equal(t, "yes", p.line())
	require.Equal(t, "ready", p.line())

	// Held back until the child has handled its own, so that a second could not merge with it.
	require.NoError(t, p.Process.Signal(syscall.SIGSTOP))
	_, err = keyboard.WriteString("\x03")
	require.NoError(t, err)
	require.Equal(t, "interrupt", p.line())
	require.NoError(t, p.Process.Signal(syscall.SIGCONT))
	require.Equal(t, "200", p.line())

	terminate(t, p)
}
