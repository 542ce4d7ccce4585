package workflow

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

// interrupts holds off the signals that would end the process while it has the state's lock.
type interrupts struct {
	// first ends on the first signal: no new work starts.
	first context.Context
	// second is closed on the second: providers are asked to stop. A third ends the process.
	second  chan struct{}
	release func()
}

func catchInterrupts(ctx context.Context) interrupts {
	signals := make(chan os.Signal, 2)
	for _, caught := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		// Under nohup, a closed terminal is no reason to stop.
		if caught != syscall.SIGHUP || !signal.Ignored(caught) {
			signal.Notify(signals, caught)
		}
	}
	// A reader that goes away, as in "planlens apply | head", must not end an apply halfway.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	first, cancel := context.WithCancel(ctx)
	second, released := make(chan struct{}), make(chan struct{})
	arrives := func() bool {
		select {
		case <-signals:
			return true
		case <-released:
			return false
		}
	}
	go func() {
		defer signal.Stop(signals)
		defer cancel()
		if arrives() {
			cancel()
			fmt.Fprintln(os.Stderr, "\nInterrupted. Waiting for the work in progress; interrupt again to ask the providers to stop.")
		}
		if arrives() {
			close(second)
			fmt.Fprintln(os.Stderr, "\nAsking the providers to stop. Interrupt again to quit at once.")
		}
	}()
	return interrupts{first, second, func() { close(released) }}
}
