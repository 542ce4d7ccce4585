package quick

import (
	"encoding/binary"
	"net/netip"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
)

const addressBits = 32

// addressIn returns the first address of one of the ranges that some more bits make of an IPv4 range.
func addressIn(account Account, prefix netip.Prefix, newBits int, number *Operand) (netip.Addr, bool) {
	position, ok := number.Integer()
	hostBits := addressBits - prefix.Bits() - newBits
	if !ok || !prefix.Addr().Is4() || newBits < 0 || newBits > addressBits || hostBits < 0 || position < 0 || position >= 1<<newBits || !account.Pay(2*ticksPerMember) {
		return netip.Addr{}, false
	}
	address := prefix.Masked().Addr().As4()
	binary.BigEndian.PutUint32(address[:], binary.BigEndian.Uint32(address[:])|uint32(position<<hostBits)) //nolint:gosec // It has at most 32 bits.
	return netip.AddrFrom4(address), true
}

// prefixOf returns the zero Prefix for anything but a known and unmarked range.
func prefixOf(arg *Operand) netip.Prefix {
	const longestPrefix = len("255.255.255.255/32")
	if text, ok := values.String(arg.Value); ok && len(text) <= longestPrefix {
		prefix, _ := netip.ParsePrefix(text)
		return prefix
	}
	return netip.Prefix{}
}

func cidrHost(account Account, args []*Operand) (cty.Value, bool) {
	prefix := prefixOf(args[0])
	address, ok := addressIn(account, prefix, addressBits-prefix.Bits(), args[1])
	if !ok {
		return declined()
	}
	return textOf(account, address.String())
}

func cidrSubnet(account Account, args []*Operand) (cty.Value, bool) {
	prefix := prefixOf(args[0])
	newBits, hasBits := args[1].Integer()
	address, ok := addressIn(account, prefix, newBits, args[2])
	if !hasBits || !ok {
		return declined()
	}
	return textOf(account, netip.PrefixFrom(address, prefix.Bits()+newBits).String())
}
