package serve

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"terraform-provider-custom/cmd/customctl/internal/exit"
)

// The exit statuses that shells use.
const (
	statusCannotRun = 126
	statusNotFound  = 127
	statusSignalled = 128
)

// RunCommand is customctl run.
func RunCommand() *cobra.Command {
	var cfg config
	cmd := &cobra.Command{
		Use:   "run [flags] -- COMMAND [ARG...]",
		Short: "Run a command against the local items API",
		Long: `Start the local API on a free loopback port, run COMMAND with ` + urlVariable + `
and ` + tokenVariable + ` set, and stop the API when COMMAND has ended.
Standard input, output and error, signals and the exit status pass through.

The local API serves custom_item only. For an API of your own, leave out "run".`,
		Example: "  customctl run -- terraform apply\n  customctl run --seed items.json -- sh -c 'tofu init && tofu test'",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("run needs a command, as in: customctl run -- terraform plan")
			}
			if err := cfg.resolve(cmd); err != nil {
				return err
			}
			cfg.api.Token = cmp.Or(cfg.api.Token, rand.Text())
			return run(cmd, cfg, args)
		},
	}
	cfg.addFlags(cmd, "a random one", "warn")
	cmd.Flags().SetInterspersed(false) // Flags after COMMAND are its own, also with no "--".
	return cmd
}

func run(cmd *cobra.Command, cfg config, args []string) error {
	if _, err := exec.LookPath(args[0]); err != nil {
		return cannotRun(cmd, err)
	}
	if os.Getenv(urlVariable) != "" { // Its value is not shown: a URL can hold a password.
		cmd.PrintErrln("customctl: warning: the local API takes the place of the one in " + urlVariable +
			`, whose objects will look deleted. To reach that one, leave out "customctl run".`)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	svc, err := cfg.start(listener)
	if err != nil {
		return err
	}

	child := exec.Command(args[0], args[1:]...)
	child.Stdin, child.Stdout, child.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
	child.Env = append(os.Environ(), urlVariable+"="+svc.url, tokenVariable+"="+cfg.api.Token)
	runErr := supervise(child)

	if err := svc.stop(0); err != nil {
		return err
	}
	if ended, ok := errors.AsType[*exec.ExitError](runErr); ok {
		return exitStatus(ended)
	}
	if runErr != nil {
		return cannotRun(cmd, runErr)
	}
	return nil
}

// supervise outlives every signal that it relays: an interrupted Terraform still needs the API
// to finish the writes in flight and save its state.
func supervise(child *exec.Cmd) error {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, relayedSignals()...)
	defer signal.Stop(signals)

	relay := prepareRelay(child)
	if err := child.Start(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- child.Wait() }()
	for {
		select {
		case sig := <-signals:
			_ = relay(sig) // Fails when the child has just ended, which done reports.
		case err := <-done:
			return err
		}
	}
}

func exitStatus(ended *exec.ExitError) exit.Status {
	if status, ok := ended.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return exit.Status(statusSignalled + int(status.Signal()))
	}
	return exit.Status(ended.ExitCode())
}

func cannotRun(cmd *cobra.Command, err error) error {
	cmd.PrintErrln("customctl: cannot run the command:", err)
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return exit.Status(statusNotFound)
	}
	return exit.Status(statusCannotRun)
}
