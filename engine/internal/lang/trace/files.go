package trace

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"iter"
	"maps"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/eval"
)

// The names of the leaves for several files and, followed by its name, for one.
const filesLeaf, fileLeaf = "the files", "the file "

// code is the term of a module's configuration files, without their comments and the spaces between words.
func (t *Terms) code(module *config.Tree) *Term {
	return cached(&t.folders, "code "+module.Dir, func() *Term {
		var words bytes.Buffer
		for _, file := range module.Files {
			source, _ := module.Folder.Source(file) // The file was parsed, so it can be read.
			if path.Ext(file) == ".json" {
				words.Write(source)
				continue
			}
			tokens, _ := hclsyntax.LexConfig(source, file, hcl.InitialPos)
			for _, token := range tokens {
				if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline {
					words.Write(token.Bytes)
					words.WriteByte(0)
				}
			}
		}
		return ContentTerm("the code in "+module.Dir, words.Bytes())
	})
}

// folder stands for a file whose name is not known: any below a folder that is not configuration, a variable
// file, a state or hidden.
func (t *Terms) folder(folder *files.Folder, dir string) *Term {
	// The depth ends a loop of symbolic links.
	const maxFolderDepth = 12
	return cached(&t.folders, "files "+dir, func() *Term {
		var parts []*Term
		for folders := []string{dir}; len(folders) > 0; folders = folders[1:] {
			// What cannot be read here cannot be read by the configuration either.
			entries, _ := folder.List(folders[0])
			for _, entry := range entries {
				switch name := path.Join(folders[0], entry.Name); {
				case strings.HasPrefix(entry.Name, ".") || strings.Contains(entry.Name, ".tfstate") || strings.Contains(entry.Name, ".tfvars") || config.IsConfigurationFile(entry.Name):
				case entry.Kind == files.Directory && strings.Count(name, "/") < maxFolderDepth:
					folders = append(folders, name)
				default:
					content, _ := folder.ReadFile(name)
					parts = append(parts, textTerm(name), ContentTerm(fileLeaf+name, content))
				}
			}
		}
		return NewTerm(Leaf, filesLeaf, NewTerm(Collection, "", parts...))
	})
}

// FilesNamed is the term of the files and folders that a word in an instance's arguments is the path of.
func (t *Terms) FilesNamed(instance *eval.Instance) *Term {
	const longestCommand = 500
	return cached(&t.named, instance, func() *Term {
		var parts []*Term
		module := instance.Scope.Module.Config
		for _, argument := range t.Arguments(instance, "") {
			argument.Leaves(func(leaf Argument) {
				if text := leaf.Text(); leaf.IsPublic() && len(text) <= longestCommand && !isOutputPath(argument) {
					for word := range strings.FieldsSeq(text) {
						parts = append(parts, t.fileOrFolder(module, word)...)
					}
				}
			})
		}
		return NewTerm(Leaf, filesLeaf, NewTerm(Collection, "", parts...))
	})
}

// AllFilesNamed lists each instance whose FilesNamed has been asked for, with that term.
func (t *Terms) AllFilesNamed() iter.Seq2[*eval.Instance, *Term] { return maps.All(t.named) }

func isOutputPath(argument Argument) bool { return argument.Name() == "output_path" }

// fileOrFolder returns a name and its content, or nothing if there is no such file. A program may take the
// name as relative to the root module, or to the module that it is written in.
func (t *Terms) fileOrFolder(module *config.Tree, word string) []*Term {
	if path.IsAbs(word) || strings.ContainsAny(word, ":*~") {
		return nil
	}
	for _, name := range []string{path.Clean(word), path.Join(module.Dir, word)} {
		// Most words name nothing, which a folder does not remember.
		if found := cached(&t.paths, name, func() []*Term { return t.atPath(module.Folder, name) }); found != nil {
			return found
		}
	}
	return nil
}

func (t *Terms) atPath(folder *files.Folder, name string) []*Term {
	if content, err := folder.ReadFile(name); err == nil {
		return []*Term{textTerm(name), ContentTerm(fileLeaf+name, content)}
	}
	if _, err := folder.List(name); err == nil && path.Base(name) != ".." {
		return []*Term{textTerm(name), t.folder(folder, name)}
	}
	return nil
}

// ContentTerm keeps only a hash of a file, which may be large, need not be text, and may hold a secret.
func ContentTerm(name string, content []byte) *Term {
	term := NewTerm(Leaf, fmt.Sprintf("%x", sha256.Sum256(content)))
	term.Name = name
	return term
}

// FileTerm stands for the content of a file that something other than planlens reads.
func FileTerm(name string, content []byte) *Term { return ContentTerm(fileLeaf+name, content) }
