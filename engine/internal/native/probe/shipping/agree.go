package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/native/probe"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
)

var outcomes = map[format.Effect]string{
	format.Ignored: "no-op", format.Updates: "update", format.NotLearned: "update or replace", format.Replaces: "replace",
}

// agree prints how much of a provider its shipped pack covers, and how often the two agree.
func agree(ctx context.Context, session *probe.Session, identity probe.Identity) error {
	pack, err := readShipped(identity)
	if err != nil {
		return err
	}
	var agreed, unsure, calm, hidden, planned, unequal int
	err = session.Compare(ctx, pack, *seed, *edits, func(c probe.Comparison) {
		planned, unequal = planned+c.Values, unequal+len(c.Unequal)
		if *verbose && len(c.Unequal) > 0 {
			fmt.Fprintln(os.Stderr, strings.Join(c.Unequal, "\n"))
		}
		switch {
		case c.Predicted == c.Real:
			agreed++
			return
		case c.Predicted == format.NotLearned:
			unsure++
		case c.Real == format.Replaces:
			calm++
		case c.Predicted == format.Ignored:
			hidden++
		}
		if *verbose {
			fmt.Fprintf(os.Stderr, "real: %s; pack: %s; %s\n", outcomes[c.Real], outcomes[c.Predicted], c.Edit)
		}
	})
	if err != nil {
		return err
	}
	covered, err := coverage(pack)
	fmt.Printf("%s %s: %s\n  of %d edits, %.1f%% agree; %d read \"update or replace\", %d miss a replacement, %d hide an update, %d differ otherwise\n",
		identity.Type, identity.Release, covered, *edits, 100*float64(agreed)/float64(*edits), unsure, calm, hidden, *edits-agreed-unsure-calm-hidden)
	fmt.Printf("  of %d planned values, %.1f%% are equal\n", planned, 100*float64(planned-unequal)/float64(max(1, planned)))
	return err
}

func coverage(pack *format.File) (string, error) {
	var resources, sources, giants, arguments, learned int
	for key, encoded := range pack.Types {
		if strings.HasSuffix(key, format.KeySuffix(addrs.Data)) {
			sources++
		}
		if !strings.HasSuffix(key, format.KeySuffix(addrs.Managed)) {
			continue
		}
		ty, err := format.DecodeType(limits.Bounds{}, encoded)
		if err != nil {
			return "", fmt.Errorf("%s: %w", key, err)
		}
		resources++
		if own, ownLearned := ty.Coverage(); own > probe.GiantArguments {
			giants++
		} else {
			arguments, learned = arguments+own, learned+ownLearned
		}
	}
	return fmt.Sprintf("%d resource types and %d data sources; %.1f%% of %d arguments learned, apart from %d giant types",
		resources, sources, 100*float64(learned)/float64(max(1, arguments)), arguments, giants), nil
}
