package values

import (
	"reflect"

	"github.com/zclconf/go-cty/cty"
)

// RawEquals is cty's method of that name. That compares the whole types anew at each depth, and the type of a firewall's rule has 100,000 parts. This
// compares only the types of the parts that are null, unknown or empty, and lists sets as Parts does.
func RawEquals(a, b cty.Value) bool { return haveEqualParts(a, b, false) }

// Same reports whether two unmarked values are known to be equal.
func Same(a, b cty.Value) bool { return (a.IsNull() && b.IsNull()) || haveEqualParts(a, b, true) }

// haveEqualParts compares as Same does if surely is set, and else as RawEquals does.
func haveEqualParts(a, b cty.Value, surely bool) bool {
	ty, other := a.Type(), b.Type()
	switch {
	case !a.IsKnown() || !b.IsKnown():
		// The unknowns of one schema share their types, which Identical does not visit.
		return !surely && a.IsKnown() == b.IsKnown() && (Identical(a, b) || a.RawEquals(b))
	case a.IsMarked() || b.IsMarked():
		return a.RawEquals(b)
	case a.IsNull() || b.IsNull():
		return a.IsNull() == b.IsNull() && areEqualTypes(ty, other)
	case ty.IsPrimitiveType() && a == b:
		return true
	case !a.CanIterateElements():
		return a.RawEquals(b)
	case !b.CanIterateElements() || a.LengthInt() != b.LengthInt():
		return false
	case a.LengthInt() == 0:
		return areEqualTypes(ty, other)
	case ty.IsObjectType() != other.IsObjectType() || ty.IsMapType() != other.IsMapType() || ty.IsSetType() != other.IsSetType() || ty.IsListType() != other.IsListType():
		return false
	case HasNames(a):
		for name, member := range Members(a) {
			if partner, ok := Member(b, name); !ok || !haveEqualParts(member, partner, surely) {
				return false
			}
		}
		return true
	}
	first, second := Slice(a), Slice(b)
	for i := range first {
		if !haveEqualParts(first[i], second[i], surely) {
			// cty orders the objects in a set by what it hashes, which has only ten digits of a number. So equal sets may list them differently.
			return surely && ty.IsSetType() && first[i].Hash() == second[i].Hash() && IsTrue(a.Equals(b))
		}
	}
	return true
}

// areEqualTypes is cty's Equals, but does not visit what two types of blocks share.
func areEqualTypes(a, b cty.Type) bool {
	return ((a.IsCollectionType() || a.IsObjectType()) && reflect.DeepEqual(a, b)) || a.Equals(b)
}
