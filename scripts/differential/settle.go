package main

import (
	"errors"
	"fmt"

	"github.com/planlens/planlens/scripts/differential/scenario"
)

// witness is shown each preview, with what it was made from.
type witness func(folder string, files scenario.Files, options scenario.Options, plan []byte) error

// settles applies a scenario before and after its edit, and requires an empty plan after each.
func settles(second witness) trial {
	return func(planlens tool, folder string, s scenario.Scenario) error {
		stage := stage{planlens, folder, s.Before, second}
		if err := writeFiles(folder, s.Before); err != nil {
			return err
		}
		if err := stage.settle(scenario.Options{}); err != nil {
			return fmt.Errorf("before the edit: %w", err)
		}
		if err := edit(folder, s); err != nil {
			return err
		}
		stage.files = s.After
		if err := stage.settle(s.Options); err != nil {
			return fmt.Errorf("after the edit %s: %w", s.Options.Flags(), err)
		}
		return nil
	}
}

type stage struct {
	planlens tool
	folder   string
	files    scenario.Files
	second   witness
}

func (s stage) settle(options scenario.Options) error {
	plan, err := s.planlens.preview(s.folder, options)
	if err == nil && s.second != nil {
		err = s.second(s.folder, s.files, options, plan)
	}
	if err != nil {
		return err
	}
	if isErrored(plan) {
		if len(options.Flags()) > 0 {
			// The options may not suit the edit: a target must take in what has moved, for one.
			return s.settle(scenario.Options{})
		}
		return fmt.Errorf("the preview failed: %.1500s", plan)
	}
	if err := s.planlens.apply(s.folder, options); err != nil {
		return err
	}
	// What was replaced on request is not replaced again.
	options.Replace = nil
	if again, err := s.planlens.run(s.folder, append([]string{"plan", "-detailed-exitcode"}, planFlags(options)...)...); err != nil {
		return errors.Join(errors.New("the plan after an apply is not empty"), err, fmt.Errorf("%.1500s", again))
	}
	return nil
}
