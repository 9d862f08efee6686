package main

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// outliveTermination lets the plugin finish its replies after a SIGTERM.
//
// A CI runner cancels a job by sending that to the whole process group. Terraform treats it as Ctrl-C:
// it calls StopProvider, and saves what the RPCs under way return. If the plugin died at once, the id
// of an object that it had just created would die with it. go-plugin ignores only SIGINT.
func outliveTermination() {
	terminated := make(chan os.Signal, 1)
	signal.Notify(terminated, syscall.SIGTERM)
	go func() {
		<-terminated
		time.Sleep(time.Minute) // Terraform ends the plugin long before, unless it has died itself
		os.Exit(1)
	}()
}
