// Package facts holds, in one table, all that the engine assumes about a built-in function beyond how to
// call it: what it reads, whether it only picks from its arguments, and what it costs. A function that the
// table lacks is pure, computes something new, and costs a walk of its arguments.
package facts

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Function is what is known about one function.
type Function struct {
	// ReadsFiles is set if the first argument is a path whose content, or listing, decides the result.
	// ReadsOnlyNames is set if the content is not read.
	ReadsFiles, ReadsOnlyNames bool
	// IsImpure is set if the result depends on the time or on chance, and ReadsPlace if it depends on where
	// the computer has its working folder or the user's home.
	IsImpure, ReadsPlace bool
	// IsOfWrapper is set for a function of Terragrunt's whose result does not follow from its arguments and the unit's place.
	IsOfWrapper bool
	// ReadsHome is set if that place is the user's home.
	ReadsHome bool
	// ReturnsText is set if the result is the text of the file, unchanged.
	ReturnsText bool
	// Trims is set if the result may be the first argument without its beginning.
	Trims bool
	// Renders is set if the result is a template, rendered with the variables in the second argument.
	Renders bool
	// Decoder names the function that returns the argument again, if the result only encodes it.
	Decoder string
	// Hashes is set if the result is a digest of the text in the argument.
	Hashes bool
	// Picks says which part of the arguments is returned as it is. Conceals is set if it is marked sensitive.
	Picks    Pick
	Conceals bool
	// Arranges says where each item of a result that is computed comes from.
	Arranges Arrangement
	// TakesType is set if the second argument is a type, which is read and not evaluated.
	TakesType bool
	// Catches is set if the arguments are evaluated only as they are needed, and their errors are caught.
	Catches bool

	// Walks says how much of its arguments the function looks at.
	Walks Walk
	// Result says how its result is paid for.
	Result Result
	// Price is the steps that it takes beyond those, or nil for none.
	Price Price
}

// LooksOutward reports whether the result may differ between two calls with the same arguments in the same place.
func (f Function) LooksOutward() bool { return f.ReadsFiles || f.Renders || f.IsImpure }

// Pick is a way in which a result, or each of its items, is a part of the arguments.
type Pick int

// The ways to pick.
const (
	// Nothing is picked: the result is computed.
	Nothing Pick = iota
	// Argument is the first argument, perhaps converted or marked.
	Argument
	// OnlyItem is the one item of a collection.
	OnlyItem
	// ItemByIndex is the item at an index that wraps around.
	ItemByIndex
	// ItemByKey is the item under a key, or else a default.
	ItemByKey
	// FirstValid is the first argument that has no error.
	FirstValid
	// FirstNotEmpty is the first argument that is neither null nor "".
	FirstNotEmpty
	// FirstWithItems is the first argument that is neither null nor without items.
	FirstWithItems
	// Merged has each item from the last argument that has its key.
	Merged
	// Concatenated has the items of all arguments in turn.
	Concatenated
	// Listed has the items of a map, in the order of their keys.
	Listed
)

// Arrangement is a way in which a function puts the items of its arguments into a new collection.
type Arrangement int

// The arrangements. The zero value is none.
const (
	// Flattened has the items of nested sequences in turn.
	Flattened Arrangement = iota + 1
	// Zipped has the items of the second argument under the keys in the first.
	Zipped
	// Sliced has the items of the first argument from the index in the second on.
	Sliced
	// Combined has each combination of one item from each argument, in which the last changes fastest.
	Combined
)

// Walk is how much of its arguments a function looks at.
type Walk int

// The kinds of walk.
const (
	// WalksAll goes through all of each argument, several times.
	WalksAll Walk = iota
	// Counts needs only the number of elements.
	Counts
	// Skims goes through each argument once, in search of marks.
	Skims
	// Indexes takes no longer for a larger first argument.
	Indexes
)

// Result is how a function's result is paid for.
type Result int

// The kinds of result.
const (
	// Made costs its length.
	Made Result = iota
	// Reused is free, since it is a part of an argument or a single bool.
	Reused
	// Generated costs a walk of all of it, since small arguments do not show the work.
	Generated
	// Repeating costs measuring it, since it may hold one part many times.
	Repeating
)

var table = map[string]Function{
	"file": {ReadsFiles: true, ReturnsText: true}, "filebase64": {ReadsFiles: true}, "fileexists": {ReadsFiles: true, ReadsOnlyNames: true},
	"filemd5": {ReadsFiles: true}, "filesha1": {ReadsFiles: true}, "filesha256": {ReadsFiles: true}, "filesha512": {ReadsFiles: true},
	"filebase64sha256": {ReadsFiles: true}, "filebase64sha512": {ReadsFiles: true},
	"fileset":        {ReadsFiles: true, ReadsOnlyNames: true, Price: plus(30, perBytes(1))},
	"templatefile":   {ReadsFiles: true, Renders: true, Walks: Skims},
	"templatestring": {Renders: true, Price: plus(100, perBytes(16))},

	"abspath": {ReadsPlace: true}, "pathexpand": {ReadsPlace: true, ReadsHome: true}, "bcrypt": {IsImpure: true}, "uuid": {IsImpure: true},
	"plantimestamp": {IsImpure: true}, "timestamp": {IsImpure: true},

	"get_env": {IsOfWrapper: true}, "run_cmd": {IsOfWrapper: true}, "sops_decrypt_file": {IsOfWrapper: true}, "get_platform": {IsOfWrapper: true},
	"get_aws_account_id": {IsOfWrapper: true}, "get_aws_account_alias": {IsOfWrapper: true}, "read_tfvars_file": {IsOfWrapper: true},
	"get_aws_caller_identity_arn": {IsOfWrapper: true}, "get_aws_caller_identity_user_id": {IsOfWrapper: true}, "read_terragrunt_config": {IsOfWrapper: true},

	"md5": {Hashes: true}, "sha1": {Hashes: true}, "sha256": {Hashes: true}, "sha512": {Hashes: true},
	"base64sha256": {Hashes: true}, "base64sha512": {Hashes: true},

	"sensitive":    {Picks: Argument, Conceals: true, Result: Reused},
	"nonsensitive": {Picks: Argument, Result: Reused},
	"tostring":     {Picks: Argument},
	"tolist":       {Picks: Argument, Price: collecting},
	"tomap":        {Picks: Argument, Price: collecting},
	"one":          {Picks: OnlyItem, Result: Reused},
	"element":      {Picks: ItemByIndex, Walks: Indexes, Result: Reused, Price: indexing},
	"lookup":       {Picks: ItemByKey, Walks: Indexes, Result: Reused},
	"try":          {Picks: FirstValid, Catches: true, Result: Reused},
	"coalesce":     {Picks: FirstNotEmpty, Result: Reused, Price: unifying},
	"merge":        {Picks: Merged, Price: merging},
	"concat":       {Picks: Concatenated, Price: concatenating},
	"values":       {Picks: Listed},
	"flatten":      {Arranges: Flattened},
	"zipmap":       {Arranges: Zipped},
	"slice":        {Arranges: Sliced},
	"can":          {Catches: true, Result: Reused},
	"coalescelist": {Picks: FirstWithItems, Result: Reused},

	"chunklist":       {Price: collecting},
	"contains":        {Price: searching},
	"convert":         {TakesType: true, Price: collecting},
	"distinct":        {Price: distinguishing},
	"length":          {Walks: Counts},
	"matchkeys":       {Price: matchingKeys},
	"range":           {Result: Generated, Price: counting},
	"setintersection": {Price: combining},
	"setproduct":      {Arranges: Combined, Result: Generated, Price: multiplying},
	"setsubtract":     {Price: combining},
	"setunion":        {Price: combining},
	"toset":           {Price: hashing},

	"base64encode": {Decoder: "base64decode"},
	"base64gunzip": {Price: plus(100, perBytes(16))},
	"base64gzip":   {Decoder: "base64gunzip", Price: plus(300, perBytes(16))},
	"cidrsubnet":   {Price: perBytes(8)},
	"csvdecode":    {Price: decoding(32, "\n", ",")},
	"format":       {Price: plus(30, perWalks(2))},
	"formatlist":   {Price: perWalks(4)},
	"jsondecode":   {Price: decoding(64, "{", ",[")},
	"jsonencode":   {Decoder: "jsondecode", Price: perWalks(4)},
	"regex":        {Price: searchingOnce},
	"regexall":     {Price: searchingAll},
	"replace":      {Trims: true, Price: replacing},
	"rsadecrypt":   {Price: plus(10_000, perBytes(1))},
	"split":        {Price: perBytes(64)},
	"strrev":       {Price: perBytes(16)},
	"substr":       {Trims: true, Price: perBytes(32)},
	"trim":         {Trims: true, Price: trimming},
	"trimprefix":   {Trims: true},
	"yamldecode":   {Result: Repeating, Price: plus(30, decoding(6, ":", "::,-["))},
	"yamlencode":   {Decoder: "yamldecode", Price: plus(30, perWalks(8))},
}

// Of returns the facts about a function, which may be named with core::.
func Of(name string) Function { return table[strings.TrimPrefix(name, "core::")] }

// Name is that of the function which is called, without core::.
func Name(call *hclsyntax.FunctionCallExpr) string { return strings.TrimPrefix(call.Name, "core::") }

// Calls reports whether an expression in native syntax calls any function whose facts satisfy holds.
func Calls(expr hcl.Expression, holds func(Function) bool) (found bool) {
	if native, ok := expr.(hclsyntax.Expression); ok {
		// The visitor reports nothing.
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
				found = found || holds(Of(Name(call)))
			}
			return nil
		})
	}
	return found
}

// IsPure reports whether an expression's value follows from its references alone.
func IsPure(expr hcl.Expression) bool {
	return !Calls(expr, func(function Function) bool {
		return function.IsImpure || function.ReadsPlace || function.ReadsFiles || function.IsOfWrapper
	})
}
