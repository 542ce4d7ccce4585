// Package machine is this computer as a root module sees it: the folder at which its paths start, and the
// files, clock and randomness that the built-in providers use.
package machine

import (
	"archive/tar"
	"crypto/rand"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	petname "github.com/dustinkirkland/golang-petname"
	"golang.org/x/crypto/bcrypt"

	"github.com/planlens/planlens/engine/internal/offline/builtin"
)

// New returns the system on which the root module stands in the folder root.
func New(root Dir) builtin.System { return machine{root} }

// machine takes ReadFile and Remove from its folder.
type machine struct{ Dir }

func (machine) Random() io.Reader { return rand.Reader }

func (machine) Now() time.Time { return time.Now() }

func (machine) Bcrypt(password, stored string, cost int) (string, error) {
	if bcrypt.CompareHashAndPassword([]byte(stored), []byte(password)) == nil {
		return stored, nil
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(password), cost)
	return string(hash), err
}

func (machine) PetName(words int, separator string) string { return petname.Generate(words, separator) }

func (m machine) WriteFile(name string, content []byte, mode, folderMode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(m.Path(name)), folderMode); err != nil {
		return m.Shorten(err)
	}
	return m.Shorten(os.WriteFile(m.Path(name), content, mode))
}

func (m machine) Tree(name string) fs.FS { return os.DirFS(m.Path(name)) }

func (m machine) EmptyFolder(name string) error {
	if err := m.RemoveFolder(name); err != nil {
		return err
	}
	return m.Shorten(os.MkdirAll(m.Path(name), fs.ModePerm))
}

func (m machine) RemoveFolder(name string) error { return m.Shorten(os.RemoveAll(m.Path(name))) }

func (m machine) Tar(name string, out io.Writer) error {
	tree, archive := m.Tree(name), tar.NewWriter(out)
	err := fs.WalkDir(tree, ".", func(inside string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return addToTar(archive, tree, inside, entry)
	})
	if err != nil {
		return err
	}
	return archive.Flush()
}

func addToTar(archive *tar.Writer, tree fs.FS, name string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	header, err := tar.FileInfoHeader(info, entry.Name())
	if err != nil {
		return err
	}
	header.Name = name
	if err := archive.WriteHeader(header); err != nil || !info.Mode().IsRegular() {
		return err
	}
	content, err := fs.ReadFile(tree, name)
	if err == nil {
		_, err = archive.Write(content)
	}
	return err
}
