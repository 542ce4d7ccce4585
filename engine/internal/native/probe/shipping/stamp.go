package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/native/probe"
	"github.com/planlens/planlens/engine/internal/native/probe/conditions"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
)

// stamp marks the conditions in a shipped pack anew, and lists them. The provider is only read, not run.
func stamp(binary string, identity probe.Identity) error {
	pack, err := readShipped(identity)
	if err != nil {
		return err
	}
	report, err := conditions.Mark(pack, binary)
	if err != nil {
		return err
	}
	if report.Unread != nil {
		return fmt.Errorf("%s cannot be analysed: %w", binary, report.Unread)
	}
	for _, finding := range report.Findings {
		fmt.Printf("%s.%s\t%s\n", finding.Type, finding.Path, filepath.Base(finding.Function))
	}
	folder := folderOf(identity)
	shards, err := os.ReadDir(folder)
	for _, shard := range shards {
		if err := refill(filepath.Join(folder, shard.Name()), pack); err != nil {
			return err
		}
	}
	return err
}

// refill gives a shard the types that it has as they now are in the whole pack.
func refill(name string, pack *format.File) error {
	content, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	shard, err := format.Decode(limits.Bounds{}, content)
	if err != nil {
		return err
	}
	changed := false
	for key, old := range shard.Types {
		shard.Types[key], changed = pack.Types[key], changed || !bytes.Equal(old, pack.Types[key])
	}
	if !changed {
		return nil
	}
	if content, err = shard.Encode(); err != nil {
		return err
	}
	return os.WriteFile(name, content, 0o644)
}
