package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/native/probe"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
)

func build(ctx context.Context, session *probe.Session, identity probe.Identity) error {
	if *resume != "" {
		session.CacheDir = filepath.Join(*resume, identity.Type+"-"+identity.Release)
	}
	pack, err := session.Pack(ctx, func(progress probe.Progress) { fmt.Fprintln(os.Stderr, progress) })
	if err = errors.Join(err, session.Unread); err != nil {
		return err
	}
	return ship(pack)
}

// ship writes the shards of a pack, and enters it in the catalog.
func ship(pack *format.File) error {
	layout, files, err := pack.Split()
	if err != nil {
		return err
	}
	folder := filepath.Join(packsFolder, layout.Folder())
	if err := errors.Join(os.RemoveAll(folder), os.MkdirAll(folder, 0o755)); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(packsFolder, name), content, 0o644); err != nil {
			return err
		}
	}
	return enter(layout)
}

func folderOf(identity probe.Identity) string {
	layout := format.Layout{Provider: identity.Source(), Release: identity.Release}
	return filepath.Join(packsFolder, layout.Folder())
}

// readShipped puts the shards of a pack together again.
func readShipped(identity probe.Identity) (*format.File, error) {
	whole := &format.File{Provider: identity.Source(), Release: identity.Release, Types: map[string]json.RawMessage{}}
	folder := folderOf(identity)
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		part, err := format.Decode(limits.Bounds{}, content)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name(), err)
		}
		if maps.Copy(whole.Types, part.Types); part.Config != nil {
			whole.Config = part.Config
		}
	}
	return whole, nil
}

func readCatalog() (layouts []*format.Layout, err error) {
	content, err := os.ReadFile(catalogFile)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(content, &layouts)
	return layouts, err
}

// enter puts a pack in the catalog, and drops those whose folders are gone.
func enter(layout *format.Layout) error {
	layouts, err := readCatalog()
	if err != nil {
		return err
	}
	layouts = append(slices.DeleteFunc(layouts, func(other *format.Layout) bool {
		_, err := os.Stat(filepath.Join(packsFolder, other.Head()))
		return err != nil || other.Folder() == layout.Folder()
	}), layout)
	slices.SortFunc(layouts, func(a, b *format.Layout) int { return cmp.Compare(a.Folder(), b.Folder()) })
	content, err := json.Marshal(layouts)
	if err != nil {
		return err
	}
	return os.WriteFile(catalogFile, append(content, '\n'), 0o644)
}
