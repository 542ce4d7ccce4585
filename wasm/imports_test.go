package main_test

import (
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const module = "github.com/planlens/planlens/"

// unwanted must stay out of the wasm whoever imports them: they reach outside, or are large.
var unwanted = []string{"net/http", "os/exec", "testing", "crypto/rand", "google.golang.org/", module + "engine/internal/native", module + "engine/packs"}

// outside is what our own code must be handed instead: whole packages, or single names.
var outside = []string{
	"os.", "os/", "syscall.", "syscall/", "math/rand.", "math/rand/", "crypto/rand.",
	"net.Dial", "net.Listen", "net.Lookup", "path/filepath.Abs", "path/filepath.Glob", "path/filepath.Walk",
	"time.Now", "time.Since", "time.Until", "time.Sleep", "time.NewTi", "time.Tick", "time.After", "time.Local",
	"context.WithTimeout", "context.WithDeadline",
}

// repeated are compiled anew for each type that they are used with. Package order does their work with one copy.
var repeated = []string{"slices.SortFunc", "slices.SortStableFunc", "slices.SortedFunc", "slices.SortedStableFunc"}

// seeded returns only what follows from a seed that is passed in.
var seeded = []string{"math/rand.New", "math/rand.Rand", "math/rand/v2.New", "math/rand/v2.Rand"}

func loadForWasm(t *testing.T, mode packages.LoadMode, patterns ...string) []*packages.Package {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{
		Mode: mode | packages.NeedName,
		Env:  append(os.Environ(), "GOOS=js", "GOARCH=wasm"),
		// The linter has the same flag, and so the same cache.
		BuildFlags: []string{"-trimpath"},
	}, patterns...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("the wasm does not build: %v", err)
	}
	return loaded
}

func startsWithAny(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func TestTheEngineUsesNothingThatReachesOutsideOrIsLarge(t *testing.T) {
	var ours []string
	for pkg := range packages.Postorder(loadForWasm(t, packages.NeedImports|packages.NeedDeps, ".")) {
		if strings.HasPrefix(pkg.PkgPath, module+"engine") {
			ours = append(ours, pkg.PkgPath)
		}
		for imported := range pkg.Imports {
			if startsWithAny(imported, unwanted) && !startsWithAny(pkg.PkgPath, unwanted) {
				t.Errorf("%s brings %s into the wasm", pkg.PkgPath, imported)
			}
		}
	}
	if len(ours) == 0 {
		t.Fatal("found no package of the engine in the wasm")
	}

	for _, pkg := range loadForWasm(t, packages.NeedTypes|packages.NeedSyntax|packages.NeedTypesInfo, ours...) {
		for name, used := range pkg.TypesInfo.Uses {
			if !isGlobal(used) {
				continue
			}
			switch full := used.Pkg().Path() + "." + used.Name(); {
			case startsWithAny(full, outside) && !startsWithAny(full, seeded):
				t.Errorf("%s uses %s", pkg.Fset.Position(name.Pos()), full)
			case slices.Contains(repeated, full) && pkg.Name != "order":
				t.Errorf("%s uses %s, where package order would keep the wasm smaller", pkg.Fset.Position(name.Pos()), full)
			}
		}
	}
}

func isGlobal(object types.Object) bool {
	return object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
}
