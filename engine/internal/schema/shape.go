package schema

import "github.com/hashicorp/hcl/v2"

// Shape is what the syntax of a block shows with no schema at hand: the names written in it, without
// meta-arguments. All the nested blocks of one type, dynamic or not, are merged into one shape. JSON
// syntax cannot tell a block from an argument, so there each name is an argument.
type Shape struct {
	// Range is where the block's type is first written.
	Range hcl.Range
	// Arguments gives the place of each name.
	Arguments map[string]hcl.Range
	Blocks    map[string]*Shape
	// Labelled is set when the blocks carry a label.
	Labelled bool
}
