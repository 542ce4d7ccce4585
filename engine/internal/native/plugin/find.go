package plugin

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"golang.org/x/mod/sumdb/dirhash"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/diag"
	"github.com/planlens/planlens/engine/internal/provider"
)

const (
	platform = runtime.GOOS + "_" + runtime.GOARCH
	lockFile = ".terraform.lock.hcl"
)

// binary is an installed version of a provider.
type binary struct {
	addr    addrs.Provider
	version *version.Version
	path    string
}

func (b binary) origin() string { return b.addr.Type + " " + b.version.Original() }

// list finds every version of a provider in folders of the shape HOST/NAMESPACE/TYPE/VERSION/OS_ARCH,
// the newest first.
func list(folders []string, addr addrs.Provider) []binary {
	hosts := []string{addr.Host}
	if addr.Host == addrs.OpenTofuRegistry {
		hosts = append(hosts, addrs.TerraformRegistry)
	}
	var found []binary
	for _, folder := range folders {
		for _, host := range hosts {
			found = append(found, listVersions(filepath.Join(folder, host, addr.Namespace, addr.Type), addr)...)
		}
	}
	slices.SortStableFunc(found, func(a, b binary) int { return b.version.Compare(a.version) })
	return found
}

// listVersions takes a folder that cannot be read for an empty one: the error for a provider that is
// missing says where it was looked for.
func listVersions(folder string, addr addrs.Provider) []binary {
	var found []binary
	releases, _ := os.ReadDir(folder)
	for _, release := range releases {
		number, err := version.NewVersion(release.Name())
		if err != nil {
			continue
		}
		unpacked := filepath.Join(folder, release.Name(), platform)
		files, _ := os.ReadDir(unpacked)
		for _, file := range files {
			rest, ok := strings.CutPrefix(file.Name(), "terraform-provider-"+addr.Type)
			if ok && !file.IsDir() && (rest == "" || rest[0] == '_' || rest[0] == '.') {
				found = append(found, binary{addr, number, filepath.Join(unpacked, file.Name())})
				break
			}
		}
	}
	return found
}

// fitting keeps the binaries of the locked version, or with no lock those that meet the constraints.
func fitting(found []binary, needed provider.Requirement) ([]binary, hcl.Diagnostics) {
	written := strings.Join(needed.Constraints, ", ")
	fits := func(number *version.Version) bool { return number.Prerelease() == "" }
	if written != "" {
		constraints, err := version.NewConstraint(written)
		if err != nil {
			return nil, diag.Error(diag.Nowhere, "Invalid provider version constraint", "For %s: %s.", needed.Addr.Short(), err)
		}
		fits = constraints.Check
	}
	if needed.Locked != "" {
		locked, err := version.NewVersion(needed.Locked)
		if err != nil {
			return nil, diag.Error(diag.Nowhere, "Invalid lock file", "The version of %s in %s is invalid: %s.", needed.Addr.Short(), lockFile, err)
		}
		if written != "" && !fits(locked) {
			return nil, diag.Error(diag.Nowhere, "Lock file does not fit the configuration",
				"%s locks %s at %s, and the configuration asks for %s. Run `tofu init -upgrade` or `terraform init -upgrade`.",
				lockFile, needed.Addr.Short(), needed.Locked, written)
		}
		fits = locked.Equal
	}
	return slices.DeleteFunc(slices.Clone(found), func(b binary) bool { return !fits(b.version) }), nil
}

// trusted picks the first binary whose package has one of the locked hashes.
func trusted(candidates []binary, hashes []string) (binary, hcl.Diagnostics) {
	if len(hashes) == 0 {
		return candidates[0], nil
	}
	for _, candidate := range candidates {
		hash, err := packageHash(filepath.Dir(candidate.path))
		if err != nil {
			return binary{}, diag.Error(diag.Nowhere, "Provider cannot be checked", "%s cannot be checked against %s: %s.", candidate.origin(), lockFile, err)
		}
		if slices.Contains(hashes, hash) {
			return candidate, nil
		}
	}
	first := candidates[0]
	return binary{}, diag.Error(diag.Nowhere, "Provider does not match the lock file",
		"The package of %s in %s has none of the checksums in %s, so it is not run. Install it again with `tofu init` or `terraform init`. "+
			"If the lock file was made on another platform, that also adds the checksum for %s.", first.origin(), filepath.Dir(first.path), lockFile, platform)
}

// packageHash is a lock file's "h1:" hash, which is that of Go modules.
func packageHash(folder string) (string, error) {
	// With a plugin cache, the folder is a link.
	target, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return "", err
	}
	return dirhash.HashDir(target, "", dirhash.Hash1)
}

func missing(folders []string, needed provider.Requirement, found []binary) hcl.Diagnostics {
	wanted := needed.Addr.Short()
	if needed.Locked != "" {
		wanted += fmt.Sprintf(" %s, the version in %s,", needed.Locked, lockFile)
	} else if len(needed.Constraints) > 0 {
		wanted += " " + strings.Join(needed.Constraints, ", ")
	}
	others := ""
	if len(found) > 0 {
		versions := make([]string, len(found))
		for i, other := range found {
			versions[i] = other.version.Original()
		}
		others = " Found only " + strings.Join(slices.Compact(versions), ", ") + "."
	}
	return diag.Error(diag.Nowhere, "Provider is not installed",
		"The provider %s is not in %s for %s.%s Run `tofu init` or `terraform init` to install it, or name a folder that holds it with -plugin-dir. "+
			"`planlens preview` needs no providers.", wanted, strings.Join(folders, " or "), platform, others)
}
