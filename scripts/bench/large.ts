// Measures a large set of blocks, and many objects of a large type, each planned against a state.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { written } from "./inputs.ts";
import { type Command, peakMemory, time, timeOnce } from "./processes.ts";
import { duration, heading, judged, row, speedUp } from "./report.ts";

function stateOf(type: string, instances: object[]): string {
  const provider = `provider["registry.opentofu.org/hashicorp/${type.split("_")[0]}"]`;
  const resources = [{ mode: "managed", type, name: "a", provider, instances }];
  return JSON.stringify({ version: 4, terraform_version: "1.11.5", serial: 1, lineage: "bench", resources });
}

function setOfBlocks(type: string, blocks: number): Record<string, string> {
  const ranges = Array.from({ length: blocks }, (_, i) => `10.${i >> 8}.${i & 255}.0/24`);
  const entry = ranges.map((cidr) => ({ cidr, description: "old" }));
  const attributes = { id: "pl-1", name: "a", address_family: "IPv4", max_entries: 1000, entry };
  return {
    "ranges.json": JSON.stringify(ranges),
    "terraform.tfstate": stateOf(type, [{ schema_version: 0, attributes }]),
    "main.tf": `variable "description" { default = "new" }
resource "${type}" "a" {
  name           = "a"
  address_family = "IPv4"
  max_entries    = 1000
  dynamic "entry" {
    for_each = jsondecode(file("ranges.json"))
    content {
      cidr        = entry.value
      description = var.description
    }
  }
}
`,
  };
}

export function measureSets(planlens: string, scratch: string): void {
  const forms = { text: "-no-color", JSON: "-json", Markdown: "-markdown", HTML: "-html=report.html" };
  heading("A set of 2,000 blocks, all edited: at most 12 times the time of 250", ["type", ...Object.keys(forms)]);
  const types = { "from a pack": "aws_ec2_managed_prefix_list", inferred: "acme_prefix_list" };
  for (const [name, type] of Object.entries(types)) {
    const folders = [250, 2000].map((blocks) => written(join(scratch, `${type}-${blocks}`), setOfBlocks(type, blocks)));
    const cells = Object.values(forms).map((flag) => {
      const [small = 0, large = 0] = folders.map((folder) => time([planlens, "preview", flag], folder));
      return judged(`${duration(large)}: ${(large / small).toFixed(1)}×`, large <= 12 * small);
    });
    row(name, ...cells);
  }
}

/** What the provider stores of an instance. It leaves the other attributes null. */
function storedInstance(index: number): object {
  const id = `i-${index.toString(16).padStart(17, "0")}`;
  const [interfaceId, tags] = [id.replace("i-", "eni-"), { Name: `host-${index}`, Team: "payments" }];
  const [blank, off] = [
    "host_id iam_instance_profile instance_lifecycle key_name outpost_arn password_data placement_group public_dns public_ip",
    "associate_public_ip_address disable_api_stop disable_api_termination ebs_optimized force_destroy get_password_data hibernation monitoring user_data_replace_on_change",
  ];
  const attributes = {
    ...Object.fromEntries(blank.split(" ").map((name) => [name, ""])),
    ...Object.fromEntries(off.split(" ").map((name) => [name, false])),
    id,
    ami: "ami-00000000000000001",
    arn: `arn:aws:ec2:eu-west-1:123456789012:instance/${id}`,
    availability_zone: "eu-west-1a",
    credit_specification: [{ cpu_credits: "standard" }],
    instance_initiated_shutdown_behavior: "stop",
    instance_state: "running",
    instance_type: "t3.micro",
    metadata_options: [{ http_endpoint: "enabled", http_put_response_hop_limit: 1, http_tokens: "required" }],
    primary_network_interface: [{ delete_on_termination: true, network_interface_id: interfaceId }],
    primary_network_interface_id: interfaceId,
    private_dns: `ip-10-0-${index >> 8}-${index & 255}.eu-west-1.compute.internal`,
    private_ip: `10.0.${index >> 8}.${index & 255}`,
    region: "eu-west-1",
    root_block_device: [
      { device_name: "/dev/xvda", volume_id: id.replace("i-", "vol-"), volume_size: 8, volume_type: "gp3" },
    ],
    source_dest_check: true,
    subnet_id: "subnet-00000000000000001",
    tags,
    tags_all: tags,
    tenancy: "default",
    vpc_security_group_ids: ["sg-00000000000000001"],
  };
  return { index_key: index, schema_version: 2, attributes };
}

/** With no refresh and these settings, the provider sends no request. */
const replacedInstances = (count: number) => ({
  "terraform.tfstate": stateOf(
    "aws_instance",
    Array.from({ length: count }, (_, index) => storedInstance(index)),
  ),
  "main.tf": `terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}
provider "aws" {
  region                      = "eu-west-1"
  access_key                  = "testing"
  secret_key                  = "testing"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
}
resource "aws_instance" "a" {
  count         = ${count}
  ami           = "ami-00000000000000002"
  instance_type = "t3.micro"
  subnet_id     = "subnet-00000000000000001"
  tags          = { Name = "host-\${count.index}", Team = "payments" }
}
`,
});

export async function measureInstances(planlens: string, tofuPlan: Command, scratch: string): Promise<void> {
  const [small = "", large = ""] = [1000, 10_000].map((count) =>
    written(join(scratch, `${count}`), replacedInstances(count)),
  );
  // A CLI configuration with dev_overrides supplies the provider, and init then fails.
  if (spawnSync("tofu", ["validate"], { cwd: small }).status !== 0) timeOnce(["tofu", "init"], small);
  const theirs = timeOnce(tofuPlan, small);
  heading("AWS instances, all replaced", ["form", "tofu, 1,000", "native, 1,000: 20×", "10,000: under 500 MB"]);
  for (const [form, flag] of Object.entries({ JSON: "-json", text: "-no-color" })) {
    const preview: Command = [planlens, "preview", flag];
    const memory = await peakMemory(preview, large);
    const cells = [speedUp(time(preview, small), theirs, 20), judged(`${memory.toFixed(0)} MB`, memory < 500)];
    row(form, duration(theirs), ...cells);
  }
}
