package workdir_test

import (
	"errors"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/planlens/planlens/engine/internal/workdir"
)

var place = workdir.Place{Root: "live/prod", Dir: "/home/me/repo/live/prod"}

func TestPathsResolveWithinTheFiles(t *testing.T) {
	folder := workdir.New(fstest.MapFS{"shared/a.txt": {Data: []byte("a")}}, place)
	for name, want := range map[string]error{
		"../../shared/a.txt":         nil,
		"/home/me/repo/shared/a.txt": nil,
		"absent.txt":                 fs.ErrNotExist,
		"../../../a.txt":             workdir.ErrOutside,
		"/home/me/repository/a.txt":  workdir.ErrOutside,
		"/etc/hosts":                 workdir.ErrOutside,
	} {
		if content, err := folder.ReadFile(name); !errors.Is(err, want) || (err == nil && string(content) != "a") {
			t.Errorf("%s: got %q and %v, want %v", name, content, err, want)
		}
	}
}

func TestAReplaySeesEachFileAsItWasFirstRead(t *testing.T) {
	files := fstest.MapFS{"live/prod/a.txt": {Data: []byte("old")}}
	folder := workdir.New(files, place)
	_, _ = folder.ReadFile("a.txt")
	_, _ = folder.Kind("b.txt")
	files["live/prod/a.txt"], files["live/prod/b.txt"] = &fstest.MapFile{Data: []byte("new")}, &fstest.MapFile{}

	replay := workdir.Replay(folder.Snapshot(), files)
	content, _ := replay.ReadFile("a.txt")
	if kind, _ := replay.Kind("b.txt"); string(content) != "old" || kind != workdir.Missing {
		t.Errorf("got %q and %s", content, kind)
	}
}
