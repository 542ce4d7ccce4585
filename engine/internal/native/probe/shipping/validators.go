package main

import (
	"context"
	"fmt"
	"os"

	"github.com/planlens/planlens/engine/internal/native/probe"
)

// relearnValidators keeps all else in a pack, which takes far longer to learn.
func relearnValidators(ctx context.Context, session *probe.Session, identity probe.Identity) error {
	pack, err := readShipped(identity)
	if err != nil {
		return err
	}
	if err := session.RelearnValidators(ctx, pack, func(progress probe.Progress) { fmt.Fprintln(os.Stderr, progress) }); err != nil {
		return err
	}
	return ship(pack)
}
