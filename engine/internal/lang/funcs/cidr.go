package funcs

import (
	"fmt"
	"math/big"
	"net/netip"
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// cidrFunctions use net/netip, since the usual CIDR library would bring package net into the wasm.
func cidrFunctions() map[string]*builtin {
	prefix, newBits := textParam("prefix"), param("newbits", cty.Number)
	return map[string]*builtin{
		"cidrhost":    returning(cty.String, parameters{prefix, param("hostnum", cty.Number)}, cidrHost),
		"cidrnetmask": mapping(prefix, cidrNetmask),
		"cidrsubnet":  returning(cty.String, parameters{prefix, newBits, param("netnum", cty.Number)}, cidrSubnet),
		"cidrsubnets": define(function.Spec{
			Params: parameters{prefix}, VarParam: &newBits,
			Type: function.StaticReturnType(cty.List(cty.String)), RefineResult: notNull, Impl: cidrSubnets,
		}),
		"cidrcontains": define(function.Spec{
			Params: parameters{textParam("containing_prefix"), textParam("contained_ip_or_prefix")},
			Type:   function.StaticReturnType(cty.Bool), Impl: cidrContains,
		}),
	}
}

// leadingZeros are allowed, and do not mean octal.
var leadingZeros = regexp.MustCompile(`(^|[.:/])0+([0-9a-fA-F])`)

func parsePrefix(text string) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		prefix, err = netip.ParsePrefix(leadingZeros.ReplaceAllString(text, "$1$2"))
	}
	if err != nil {
		return prefix, fmt.Errorf("%q is not an address range in CIDR notation, such as 10.0.0.0/16", text)
	}
	prefix = prefix.Masked()
	if address := prefix.Addr(); address.Is4In6() {
		return netip.PrefixFrom(address.Unmap(), prefix.Bits()-96), nil
	}
	return prefix, nil
}

func hostBits(prefix netip.Prefix) int { return prefix.Addr().BitLen() - prefix.Bits() }

func powerOfTwo(exponent int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(exponent)) }

// addressAt counts from the start of a range. The offset must lie within it.
func addressAt(prefix netip.Prefix, offset *big.Int) netip.Addr {
	bytes := prefix.Addr().AsSlice()
	number := new(big.Int).SetBytes(bytes)
	address, _ := netip.AddrFromSlice(number.Add(number, offset).FillBytes(bytes))
	return address
}

func cidrHost(args []cty.Value) (cty.Value, error) {
	host, err := toBigInt(args[1], 1)
	if err != nil {
		return cty.NilVal, err
	}
	prefix, err := parsePrefix(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	size, offset := powerOfTwo(hostBits(prefix)), new(big.Int).Set(host)
	if host.Sign() < 0 {
		offset.Add(offset, size)
	}
	if offset.Sign() < 0 || offset.Cmp(size) >= 0 {
		return cty.NilVal, fmt.Errorf("a /%d range has no host numbered %d", prefix.Bits(), host)
	}
	return cty.StringVal(addressAt(prefix, offset).Unmap().String()), nil
}

func cidrNetmask(text string) (string, error) {
	prefix, err := parsePrefix(text)
	if err != nil {
		return "", err
	}
	if !prefix.Addr().Is4() {
		return "", fmt.Errorf("%s is an IPv6 range, and only IPv4 has netmasks", text)
	}
	return netip.PrefixFrom(netip.AddrFrom4([4]byte{255, 255, 255, 255}), prefix.Bits()).Masked().Addr().String(), nil
}

func cidrSubnet(args []cty.Value) (cty.Value, error) {
	newBits, err := toInt(args[1], 1)
	if err != nil {
		return cty.NilVal, err
	}
	number, err := toBigInt(args[2], 2)
	if err != nil {
		return cty.NilVal, err
	}
	prefix, err := parsePrefix(args[0].AsString())
	switch {
	case err != nil:
		return cty.NilVal, err
	case newBits > hostBits(prefix) || newBits < -prefix.Bits():
		return cty.NilVal, fmt.Errorf("a /%d range cannot be extended by %d bits", prefix.Bits(), newBits)
	case number.Sign() < 0 || number.BitLen() > max(newBits, 0):
		return cty.NilVal, fmt.Errorf("%d more bits give no subnet numbered %d", newBits, number)
	}
	start := addressAt(prefix, number.Lsh(number, uint(hostBits(prefix)-newBits)))
	return cty.StringVal(netip.PrefixFrom(start, prefix.Bits()+newBits).String()), nil
}

func cidrSubnets(args []cty.Value, _ cty.Type) (cty.Value, error) {
	prefix, err := parsePrefix(args[0].AsString())
	if err != nil {
		return cty.NilVal, function.NewArgError(0, err)
	}
	if len(args) == 1 {
		return cty.ListValEmpty(cty.String), nil
	}
	var subnets []cty.Value
	free, most := new(big.Int), hostBits(prefix)
	for i := 1; i < len(args); i++ {
		newBits, err := toInt(args[i], i)
		if err != nil {
			return cty.NilVal, err
		}
		if newBits < 1 || newBits > most {
			return cty.NilVal, function.NewArgErrorf(i, "a /%d range can be extended by at least 1 bit and at most %d", prefix.Bits(), most)
		}
		// Each subnet starts at the next multiple of its own size.
		size := powerOfTwo(hostBits(prefix) - newBits)
		free.Add(free, new(big.Int).Mod(new(big.Int).Neg(free), size))
		if free.BitLen() > hostBits(prefix) {
			return cty.NilVal, function.NewArgErrorf(i, "the range has no room left for a /%d subnet", prefix.Bits()+newBits)
		}
		subnets = append(subnets, cty.StringVal(netip.PrefixFrom(addressAt(prefix, free), prefix.Bits()+newBits).String()))
		free.Add(free, size)
	}
	return cty.ListVal(subnets), nil
}

func cidrContains(args []cty.Value, _ cty.Type) (cty.Value, error) {
	outer, err := parsePrefix(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	text := args[1].AsString()
	switch {
	case strings.Contains(text, "/"):
	case strings.Contains(text, ":"):
		text += "/128"
	default:
		text += "/32"
	}
	inner, err := parsePrefix(text)
	switch {
	case err != nil:
		return cty.NilVal, fmt.Errorf("%q is neither an IP address nor a range in CIDR notation", args[1].AsString())
	case inner.Addr().Is4() != outer.Addr().Is4():
		return cty.NilVal, fmt.Errorf("of %s and %s, one is IPv4 and the other IPv6", args[0].AsString(), args[1].AsString())
	}
	return cty.BoolVal(outer.Contains(inner.Addr()) && outer.Bits() <= inner.Bits()), nil
}
