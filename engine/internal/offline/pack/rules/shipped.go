package rules

import (
	"io/fs"
	"slices"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
)

// owners maps each provider type that has shipped rules to the one whose folder holds their sources.
var owners = map[string]string{
	"aws": "aws", "azurerm": "azurerm", "google": "google", "google-beta": "google", "kubectl": "kubectl", "kubernetes": "kubernetes",
	"restapi": "restapi", "tls": "tls", "vault": "vault",
}

// File names the file beside the shipped packs that holds the rules for all releases of a provider type. It is "" if there are none.
func File(providerType string) string {
	if owners[providerType] == "" {
		return ""
	}
	return "rules/" + owners[providerType] + ".bin"
}

// Files lists what File returns for any provider type.
func Files() (names []string) {
	for providerType := range owners {
		names = append(names, File(providerType))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Shipped reads the rules of a provider type from the files of the shipped packs.
func Shipped(files fs.FS, providerType string) ([]format.Rule, error) {
	if File(providerType) == "" {
		return nil, nil
	}
	content, err := fs.ReadFile(files, File(providerType))
	if err != nil {
		return nil, err
	}
	file, err := format.Decode(limits.Bounds{}, content)
	if err != nil {
		return nil, err
	}
	return file.Rules, nil
}
