package simulate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"io"
	"io/fs"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/files/memfs"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/offline/builtin"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/provider"
)

// opaque names attributes whose form does not matter, and which would pass for real if they were not made up.
var opaque = map[string]string{"terraform_data": "id", "null_resource": "id", "random_password": "bcrypt_hash"}

// carryOut lets a built-in provider apply a change on a pretend machine, so that a file's hash is that of its content and a random string has its length.
// For any other provider it returns the planned value.
func (s *simulation) carryOut(ctx context.Context, instance *eval.Instance, prior plan.Prior, proposal plan.Proposal) (cty.Value, hcl.Diagnostics) {
	inventor, folder := s.inventorFor(instance.Addr.String()), s.plan.Config.Folder
	system := &pretendSystem{folder, inventor, rand.NewChaCha8(sha256.Sum256([]byte(inventor.tag)))}
	found, ok := builtin.Find(instance.ProviderAddr.Provider, builtin.Host{Folder: folder, System: system})
	if !ok {
		return proposal.Value, nil
	}
	configured, diags := found.Configure(ctx, cty.EmptyObjectVal)
	live, ok := configured.(provider.Live)
	if !ok {
		return proposal.Value, diags
	}
	applied, diags := live.Apply(ctx, instance.Block.Type, provider.ApplyRequest{Prior: prior.Object, Planned: proposal.Object, Config: proposal.Config})
	if name := opaque[instance.Addr.Resource.Type]; name != "" && prior.Value.IsNull() && !diags.HasErrors() {
		members := applied.Value.AsValueMap()
		members[name] = cty.UnknownVal(cty.String)
		applied.Value = cty.ObjectVal(members)
	}
	return applied.Value, diags
}

// pretendSystem is a machine on which nothing that is written stays.
type pretendSystem struct {
	*files.Folder
	inventor inventor
	random   io.Reader
}

func (p *pretendSystem) Random() io.Reader { return p.random }
func (p *pretendSystem) Now() time.Time    { return madeUpTime }

func (p *pretendSystem) Bcrypt(_, stored string, _ int) (string, error) {
	return cmp.Or(stored, label+"-"+p.inventor.tag), nil
}

func (p *pretendSystem) PetName(words int, separator string) string {
	return strings.Repeat(label+separator, max(words-1, 0)) + "pet" + p.inventor.tag
}

func (*pretendSystem) WriteFile(string, []byte, fs.FileMode, fs.FileMode) error { return nil }
func (*pretendSystem) Remove(string) error                                      { return nil }
func (*pretendSystem) EmptyFolder(string) error                                 { return nil }
func (*pretendSystem) RemoveFolder(string) error                                { return nil }
func (*pretendSystem) Tree(string) fs.FS                                        { return memfs.New(nil) }
func (*pretendSystem) Tar(string, io.Writer) error                              { return nil }
