package pure

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/offline/pack/rules"
)

var awsSources = map[string]source{
	"aws_arn":                     arnSource,
	"aws_billing_service_account": regional(billingAccount),
	"aws_cloudfront_log_delivery_canonical_user_id": regional(cloudFrontLogUser),
	"aws_default_tags":        defaultTags,
	"aws_iam_policy_document": policyDocument,
	"aws_partition":           regional(partitionSource),
	"aws_region":              regional(regionSource),
	"aws_service_principal":   regional(servicePrincipal),
}

// regional makes a source that needs a region. A preview cannot see one that comes from the
// environment or a profile.
func regional(read func(q query, region string) attributes) source {
	return func(q query) (attributes, error) {
		region := cmp.Or(regionOfEndpoint(text(q.config, "endpoint")), text(q.config, "region"), text(q.config, "name"), text(q.settings, "region"))
		if region == "" {
			return nil, nil
		}
		return read(q, region), nil
	}
}

func regionOfEndpoint(endpoint string) string {
	region, _, _ := strings.Cut(strings.TrimPrefix(endpoint, "ec2."), ".")
	return region
}

func partitionSource(_ query, region string) attributes {
	found := partitionOf(region)
	labels := strings.Split(found.domain, ".")
	slices.Reverse(labels)
	return texts(map[string]string{
		"id": found.name, "partition": found.name, "dns_suffix": found.domain, "reverse_dns_prefix": strings.Join(labels, "."),
	})
}

func regionSource(_ query, region string) attributes {
	description, isKnown := regionDescriptions[region]
	if !isKnown {
		return nil
	}
	return texts(map[string]string{
		"id": region, "name": region, "region": region, "description": description,
		"endpoint": "ec2." + region + "." + partitionOf(region).domain,
	})
}

func servicePrincipal(q query, region string) attributes {
	service, suffix := text(q.config, "service_name"), commercialDomain
	if found := partitionOf(region); slices.Contains(found.ownPrincipals, service) {
		suffix = found.domain
	}
	return texts(map[string]string{
		"id": service + "." + region + "." + suffix, "name": service + "." + suffix, "suffix": suffix, "region": region,
	})
}

func billingAccount(_ query, region string) attributes {
	const account = "386209384616"
	return texts(map[string]string{"id": account, "arn": "arn:" + partitionOf(region).name + ":iam::" + account + ":root"})
}

func cloudFrontLogUser(q query, region string) attributes {
	id := "c4c1ede66af53448b93c283ce9448c4ba468c9432aa01d700d3878632f77d2d0"
	if partitionOf(region).name == "aws-cn" {
		id = "a52cb28745c0c06e84ec548334e44bfa7fc2a85c54af20cd59e4969344b7af56"
	}
	return attributes{"id": cty.StringVal(id), "region": values.Attribute(q.config, "region")}
}

func defaultTags(q query) (attributes, error) {
	if !values.Attribute(q.settings, "default_tags").IsWhollyKnown() || !values.Attribute(q.settings, "ignore_tags").IsWhollyKnown() {
		return attributes{}, nil
	}
	region, blocks := text(q.settings, "region"), elements(q.settings, "default_tags")
	if region == "" && len(blocks) == 0 {
		// A wrapper may generate the provider block in a way that a preview cannot follow.
		return nil, nil
	}
	tags := map[string]cty.Value{}
	if len(blocks) > 0 && values.IsSet(values.Attribute(blocks[0], "tags")) {
		maps.Copy(tags, values.Attribute(blocks[0], "tags").AsValueMap())
	}
	maps.DeleteFunc(tags, func(key string, value cty.Value) bool {
		return value.IsNull() || strings.HasPrefix(key, "aws:") || rules.IsIgnoredTag(q.settings, key)
	})
	result := attributes{"tags": cty.MapValEmpty(cty.String)}
	if len(tags) > 0 {
		result["tags"] = cty.MapVal(tags)
	}
	if region != "" {
		result["id"] = cty.StringVal(partitionOf(region).name)
	}
	return result, nil
}

// parseARN splits an ARN into its fields. account is the key to use for the account field.
func parseARN(arn, account string) (map[string]string, error) {
	fields := strings.SplitN(arn, ":", 6)
	if len(fields) != 6 || fields[0] != "arn" {
		return nil, errors.New("an ARN has the form arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE")
	}
	return map[string]string{"partition": fields[1], "service": fields[2], "region": fields[3], account: fields[4], "resource": fields[5]}, nil
}

func arnSource(q query) (attributes, error) {
	fields, err := parseARN(text(q.config, "arn"), "account")
	if err != nil {
		return nil, err
	}
	fields["id"] = text(q.config, "arn")
	return texts(fields), nil
}

var awsFunctions = map[string]function.Function{
	"arn_build": functionOf(cty.String, []string{"partition", "service", "region", "account_id", "resource"}, func(args []cty.Value) (cty.Value, error) {
		return cty.StringVal("arn:" + strings.Join(stringsOf(args), ":")), nil
	}),
	"arn_parse": functionOf(cty.String, []string{"arn"}, func(args []cty.Value) (cty.Value, error) {
		fields, err := parseARN(args[0].AsString(), "account_id")
		return cty.ObjectVal(texts(fields)), err
	}),
	"trim_iam_role_path": functionOf(cty.String, []string{"arn"}, trimRolePath),
}

func trimRolePath(args []cty.Value) (cty.Value, error) {
	fields, err := parseARN(args[0].AsString(), "account")
	role := fields["resource"]
	if err != nil || fields["service"] != "iam" || fields["region"] != "" || !strings.HasPrefix(role, "role/") {
		return cty.NilVal, errors.New("it takes the ARN of an IAM role")
	}
	return cty.StringVal(fmt.Sprintf("arn:%s:iam::%s:role%s", fields["partition"], fields["account"], role[strings.LastIndexByte(role, '/'):])), nil
}

// functionOf makes a function whose parameters all have one type.
func functionOf(ty cty.Type, names []string, call func(args []cty.Value) (cty.Value, error)) function.Function {
	spec := &function.Spec{
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return call(args) },
	}
	for _, name := range names {
		spec.Params = append(spec.Params, function.Parameter{Name: name, Type: ty})
	}
	return function.New(spec)
}
