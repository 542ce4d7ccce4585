package funcs

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/values"
)

var errNoHome = errors.New("the home folder that ~ stands for is not known here")

// fileReader holds the functions that take a path.
type fileReader struct{ folder *files.Folder }

func (f fileReader) functions() map[string]*builtin {
	name := markedTextParam("path")
	functions := map[string]*builtin{
		"abspath":    mapping(textParam("path"), infallible(f.folder.Abs)),
		"file":       mapping(name, blamingPath(f.readText)),
		"filebase64": mapping(name, blamingPath(f.reading(toBase64))),
		"fileexists": returning(cty.Bool, parameters{name}, f.exists),
		"fileset":    returning(cty.Set(cty.String), parameters{name, markedTextParam("pattern")}, f.set),
		"pathexpand": mapping(textParam("path"), f.expand),
	}
	for name, digest := range digests {
		functions["file"+name] = mapping(textParam("path"), f.reading(onceForEachFile(digest)))
	}
	return functions
}

// onceForEachFile caches a digest function's result for each file, since many instances may hash one large file. A folder returns the same slice each
// time, so its address identifies the file.
func onceForEachFile(digest func([]byte) string) func([]byte) string {
	var sums sync.Map
	return func(content []byte) string {
		if len(content) == 0 {
			return digest(content)
		}
		type file struct {
			start  *byte
			length int
		}
		key := file{&content[0], len(content)}
		sum, ok := sums.Load(key)
		if !ok {
			sum, _ = sums.LoadOrStore(key, digest(content))
		}
		return sum.(string)
	}
}

func blamingPath(impl func(string) (string, error)) func(string) (string, error) {
	return func(name string) (string, error) {
		text, err := impl(name)
		if err != nil {
			return "", argumentError(0, err)
		}
		return text, nil
	}
}

func (f fileReader) expand(name string) (string, error) {
	rest, ok := strings.CutPrefix(name, "~")
	switch home := f.folder.Place().Home; {
	case !ok:
		return name, nil
	case rest != "" && rest[0] != '/' && rest[0] != '\\':
		return "", fmt.Errorf("%q starts with another user's home folder, which cannot be expanded", name)
	case home == "":
		return "", fmt.Errorf("cannot expand %q: %w", name, errNoHome)
	default:
		return path.Join(home, rest), nil
	}
}

// PathExpandWithNoHome replaces pathexpand in a preview that knows no home folder. Popular modules call it only to tell Windows from the rest, which is no
// reason to refuse them.
func PathExpandWithNoHome(folder *files.Folder) function.Function {
	return returning(cty.String, parameters{textParam("path")}, func(args []cty.Value) (cty.Value, error) {
		expanded, err := fileReader{folder}.expand(args[0].AsString())
		if errors.Is(err, errNoHome) {
			return cty.UnknownVal(cty.String), nil
		}
		return cty.StringVal(expanded), err
	}).function(bounded{folder.Bounds()})
}

func (f fileReader) read(name string) ([]byte, error) {
	expanded, err := f.expand(name)
	if err != nil {
		return nil, err
	}
	content, err := f.folder.ReadFile(expanded)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no file %q. Functions read files before anything is applied, so for a file that a resource creates, use that resource's attributes", name)
	case err != nil:
		return nil, fmt.Errorf("cannot read %q: %w", name, err)
	}
	return content, nil
}

func (f fileReader) reading(encode func([]byte) string) func(string) (string, error) {
	return func(name string) (string, error) {
		content, err := f.read(name)
		return encode(content), err
	}
}

func (f fileReader) readText(name string) (string, error) {
	content, err := f.read(name)
	if err != nil || utf8.Valid(content) {
		return string(content), err
	}
	if bytes.HasPrefix(content, []byte{0xff, 0xfe}) || bytes.HasPrefix(content, []byte{0xfe, 0xff}) {
		return "", fmt.Errorf("%q is saved as UTF-16. Save it as UTF-8, or read its bytes with filebase64", name)
	}
	line := 1
	for text := range bytes.Lines(content) {
		if !utf8.Valid(text) {
			break
		}
		line++
	}
	return "", fmt.Errorf("line %d of %q is not UTF-8: the file is in an encoding such as Latin-1, or is not text. Save it as UTF-8, or read its bytes with filebase64", line, name)
}

func (f fileReader) exists(args []cty.Value) (cty.Value, error) {
	name := values.Text(args[0])
	expanded, err := f.expand(name)
	if err != nil {
		return cty.NilVal, err
	}
	switch kind, err := f.folder.Kind(expanded); {
	case err != nil:
		return cty.NilVal, fmt.Errorf("cannot tell whether %q exists: %w", name, err)
	case kind == files.Directory:
		return cty.NilVal, fmt.Errorf("%q is a folder, not a file", name)
	case kind == files.Special:
		return cty.NilVal, fmt.Errorf("%q is not a regular file", name)
	default:
		return cty.BoolVal(kind == files.File).WithSameMarks(args[0]), nil
	}
}
