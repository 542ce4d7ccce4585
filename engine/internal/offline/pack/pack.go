package pack

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-version"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
	"github.com/planlens/planlens/engine/internal/offline/pack/rules"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Pack is what is known of one release of a provider.
type Pack struct {
	source, release string
	// bounds are those under which it was opened. A shipped pack is within the stated limits.
	bounds limits.Bounds
	// layout and files are nil for a pack that came as one file, which is kept under the name "".
	layout *format.Layout
	files  fs.FS
	// rules are those in the pack's own file. They hold together with the borrowed ones.
	rules    []format.Rule
	borrowed *sharedRules
	// isUnverified is set if no pack of this release ships, so that the borrowed rules were not run against it.
	isUnverified bool

	mutex    sync.Mutex
	loaded   map[string]*format.File
	decoded  map[string]*format.Type
	compiled map[string]*rules.Set
}

// configKey is the key of the provider block among the decoded types.
const configKey = ""

func newPack(source, release string, layout *format.Layout, files fs.FS) *Pack {
	return &Pack{
		source: source, release: release, layout: layout, files: files,
		loaded: map[string]*format.File{}, decoded: map[string]*format.Type{}, compiled: map[string]*rules.Set{},
	}
}

func open(bounds limits.Bounds, content []byte) (*Pack, error) {
	file, err := format.Decode(bounds, content)
	if err != nil {
		return nil, err
	}
	if file.Config == nil || file.Keys != nil {
		return nil, errors.New("it is one shard of a pack that ships with planlens, and not a whole pack")
	}
	if _, err := version.NewVersion(file.Release); err != nil {
		return nil, fmt.Errorf("it gives %q as the provider's version", file.Release)
	}
	file.Keys = slices.Sorted(maps.Keys(file.Types))
	pack := newPack(file.Provider, file.Release, nil, nil)
	pack.loaded[""], pack.bounds, pack.rules = file, bounds, file.Rules
	return pack, nil
}

// String names the provider and its version, such as "aws 6.46.0".
func (p *Pack) String() string { return p.providerType() + " " + p.release }

func (p *Pack) providerType() string { return path.Base(p.source) }

// fileOf names the file that holds a type or the provider block.
func (p *Pack) fileOf(key string) string {
	switch {
	case p.layout == nil:
		return ""
	case key == configKey:
		return p.layout.Head()
	default:
		return p.layout.Shard(key)
	}
}

func (p *Pack) missing(types []provider.TypeName) []string {
	if p.files != nil {
		return nil
	}
	return append(p.unloaded(types), p.missingRules(types)...)
}

func (p *Pack) unloaded(types []provider.TypeName) []string {
	names := []string{p.fileOf(configKey)}
	for _, name := range types {
		names = append(names, p.fileOf(format.Key(name)))
	}
	slices.Sort(names)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return p.loaded[name] != nil })
}

// preload unpacks and decodes the built-in files of some types on every core. One that fails is reported when it is used.
func (p *Pack) preload(types []provider.TypeName) {
	if p.files == nil {
		return
	}
	var loading sync.WaitGroup
	start := func(load func()) {
		loading.Go(func() {
			// A panic comes again where the file is used, and is reported there.
			defer func() { _ = recover() }()
			load()
		})
	}
	if p.borrowed != nil && slices.ContainsFunc(types, func(name provider.TypeName) bool { return name.Mode == addrs.Managed }) {
		start(func() { _, _ = p.borrowed.read() })
	}
	for _, name := range p.unloaded(types) {
		start(func() {
			if content, err := fs.ReadFile(p.files, name); err != nil || p.add(name, content) != nil {
				return
			}
			for _, ty := range types {
				if key := format.Key(ty); p.fileOf(key) == name {
					_, _ = p.lookUp(key)
				}
			}
		})
	}
	loading.Wait()
}

func (p *Pack) add(name string, content []byte) error {
	file, err := p.unpack(name, content)
	if err == nil {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.loaded[name] = file
	}
	return err
}

func (p *Pack) unpack(name string, content []byte) (*format.File, error) {
	file, err := format.Decode(p.bounds, content)
	if errors.Is(err, format.ErrNotAPack) || (err == nil && !p.belongs(name, file)) {
		err = errors.New("it holds something else")
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be used: %w", name, err)
	}
	return file, nil
}

// belongs reports whether a file is the named shard of this pack. An HTTP cache may have served one from another build.
func (p *Pack) belongs(name string, file *format.File) bool {
	if file.Provider != p.source || file.Release != p.release || (name == p.layout.Head()) != (file.Config != nil) {
		return false
	}
	for key := range file.Types {
		if p.fileOf(key) != name {
			return false
		}
	}
	return true
}

func (p *Pack) file(name string) (*format.File, error) {
	if p.loaded[name] == nil {
		if p.files == nil {
			return nil, fmt.Errorf("%s could not be fetched", name)
		}
		content, err := fs.ReadFile(p.files, name)
		if err == nil {
			p.loaded[name], err = p.unpack(name, content)
		}
		if err != nil {
			return nil, err
		}
	}
	return p.loaded[name], nil
}

func (p *Pack) config() (*format.Type, error) { return p.lookUp(configKey) }

// lookUp decodes a type, once. It is nil with no error if the provider has no such type.
func (p *Pack) lookUp(key string) (*format.Type, error) {
	decoded, encoded, err := p.entry(key)
	if encoded == nil {
		return decoded, err
	}
	if decoded, err = format.DecodeType(p.bounds, encoded); err != nil {
		return nil, fmt.Errorf("its entry for this type is damaged: %w", err)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	// Another goroutine may have decoded it meanwhile, and all must have the same one.
	if p.decoded[key] == nil {
		p.decoded[key] = decoded
	}
	return p.decoded[key], nil
}

// entry returns a type if it has been decoded, and otherwise its text.
func (p *Pack) entry(key string) (*format.Type, json.RawMessage, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.decoded[key] != nil {
		return p.decoded[key], nil, nil
	}
	file, err := p.file(p.fileOf(key))
	switch {
	case err != nil:
		return nil, nil, err
	case key == configKey:
		return nil, file.Config, nil
	}
	return nil, file.Types[key], nil
}

// names lists the types of one mode. The head has been loaded by the time that any is looked up.
func (p *Pack) names(mode addrs.Mode) (names []string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, key := range p.loaded[p.fileOf(configKey)].Keys {
		if name, ok := strings.CutSuffix(key, format.KeySuffix(mode)); ok {
			names = append(names, name)
		}
	}
	return names
}
