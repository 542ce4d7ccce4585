// Differential holds planlens against another planner on generated configurations.
//
//	go run ./scripts/differential -against tofu -seeds 500    the tofu on PATH
//	go run ./scripts/differential -against wasm               the built npm package
//	go run ./scripts/differential -against itself             only: the plan after an apply is empty
//
// With -work, each seed's files stay there to be looked at, and OpenTofu's answers are reused.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/planlens/planlens/scripts/differential/scenario"
)

var (
	against  = flag.String("against", "tofu", "tofu, wasm or itself")
	first    = flag.Uint64("first", 1, "the first seed")
	seeds    = flag.Uint64("seeds", 25, "how many seeds")
	work     = flag.String("work", "", "a folder to work in and keep")
	binary   = flag.String("planlens", "", "a planlens binary to use in place of a fresh build")
	parallel = flag.Int("parallel", runtime.NumCPU(), "how many seeds at once")
	fields   = flag.String("fields", "resource_changes,output_changes,planned_values,prior_state,configuration,checks,variables",
		"the fields of OpenTofu's plan JSON to compare")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// trial tries one scenario in an empty folder, and gives what went wrong.
type trial func(planlens tool, folder string, s scenario.Scenario) error

func run() error {
	scratch, err := os.MkdirTemp("", "differential")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	root, err := filepath.Abs(cmp.Or(*work, scratch))
	if err != nil {
		return err
	}
	planlens := tool(*binary)
	if planlens == "" {
		if planlens, err = build(scratch); err != nil {
			return err
		}
	}
	switch *against {
	case "tofu":
		return trySeeds(planlens, root, agreesWithTofu)
	case "itself":
		return trySeeds(planlens, root, settles(nil))
	case "wasm":
		engine, err := startWasm()
		if err != nil {
			return err
		}
		return errors.Join(trySeeds(planlens, root, settles(engine.agrees)), engine.stop())
	}
	return fmt.Errorf("-against must be tofu, wasm or itself, not %q", *against)
}

func trySeeds(planlens tool, root string, try trial) error {
	var group errgroup.Group
	var failed, unanswered atomic.Uint64
	group.SetLimit(*parallel)
	for seed := *first; seed < *first+*seeds; seed++ {
		group.Go(func() error {
			folder := filepath.Join(root, strconv.FormatUint(seed, 10))
			if err := os.RemoveAll(folder); err != nil {
				return err
			}
			err := try(planlens, folder, scenario.Generate(seed))
			switch {
			case err == nil:
				return nil
			case errors.Is(err, errNoAnswer):
				unanswered.Add(1)
			default:
				failed.Add(1)
			}
			fmt.Printf("seed %d: %v\n", seed, err)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if failed.Load() > 0 {
		return fmt.Errorf("%d of %d seeds failed against %s", failed.Load(), *seeds, *against)
	}
	fmt.Printf("%d of %d seeds agree with %s, and none differs\n", *seeds-unanswered.Load(), *seeds, *against)
	return nil
}
