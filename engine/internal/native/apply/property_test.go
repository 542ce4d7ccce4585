package apply_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// randomConfig declares some of six resources, each of which needs some of those before it in a random order.
func randomConfig(random *rand.Rand) (config string, needs map[string][]string) {
	needs = map[string][]string{}
	var declared []string
	for _, number := range random.Perm(6)[:4+random.IntN(3)] {
		addr := fmt.Sprint("terraform_data.r", number)
		needs[addr] = slices.DeleteFunc(slices.Clone(declared), func(string) bool { return random.IntN(2) == 0 })
		config += fmt.Sprintf(`resource "terraform_data" "r%d" {
			input            = [for other in [%s] : other.id]
			triggers_replace = %d
			lifecycle { create_before_destroy = %t }
		}`+"\n", number, strings.Join(needs[addr], ", "), random.IntN(2), random.IntN(5) == 0)
		declared = append(declared, addr)
	}
	return config, needs
}

// However dependencies are added, dropped or turned round, an apply finds an order in which nothing is
// written before what it needs, or destroyed before what needed it.
func TestAnyEditCanBeOrdered(t *testing.T) {
	w := newWorld(t)
	random := rand.New(rand.NewPCG(1, 2))
	var neededBefore map[string][]string
	for range 300 {
		config, needs := randomConfig(random)
		w.parallelism = 1 + 9*random.IntN(2)
		w.apply(config)
		wantOrder := func(first, then string) {
			if at := slices.Index(w.begun, then); at >= 0 && slices.Index(w.begun, first) > at {
				t.Fatalf("%q came after %q in %q, for\n%s", first, then, w.begun, config)
			}
		}
		for addr, needed := range needs {
			for _, other := range needed {
				wantOrder("create "+other, "create "+addr)
				wantOrder("create "+other, "update "+addr)
				wantOrder("update "+other, "create "+addr)
				wantOrder("update "+other, "update "+addr)
			}
		}
		for addr, needed := range neededBefore {
			for _, other := range needed {
				wantOrder("delete "+addr, "delete "+other)
			}
		}
		neededBefore = needs
	}
}
