// Measures ordinary large loops against OpenTofu.
import { join } from "node:path";
import { written } from "./inputs.ts";
import { type Command, time, timeOnce } from "./processes.ts";
import { duration, heading, row, speedUp } from "./report.ts";

const usersOf = (count: number) =>
  Array.from({ length: count }, (_, i) => ({ name: `u${i}`, team: `t${i % 40}`, manager: `u${Math.floor(i / 8)}` }));

/** Outputs the length of a value that is made from local.users, or from local.by_name. */
const overUsers = (count: number, value: string) => ({
  "users.json": JSON.stringify(usersOf(count)),
  "main.tf": `locals {
  users   = jsondecode(file("users.json"))
  by_name = { for u in local.users : u.name => u }
  result  = ${value}
}
output "length" { value = length(local.result) }
`,
});

const hosts = Object.fromEntries(Array.from({ length: 1000 }, (_, i) => [`h${i}`, `10.0.${i >> 8}.${i & 255}`]));

const loops: [name: string, target: number, files: Record<string, string>][] = [
  [
    "a filter within a loop, over 600 users",
    5,
    overUsers(600, "{ for u in local.users : u.name => [for v in local.users : v.name if v.manager == u.name] }"),
  ],
  [
    "`contains(keys(m), …)` for each of 600 users",
    20,
    overUsers(600, "[for u in local.users : u if contains(keys(local.by_name), u.name)]"),
  ],
  [
    "`keys(m)` and `values(m)` in each of 1,000 instances",
    20,
    {
      "terraform.tfvars.json": JSON.stringify({ hosts }),
      "main.tf": `variable "hosts" { type = map(string) }
resource "terraform_data" "host" {
  count = length(var.hosts)
  input = [element(keys(var.hosts), count.index), element(values(var.hosts), count.index)]
}
`,
    },
  ],
  [
    "`yamldecode(file(…))` in each of 300 instances",
    20,
    {
      "users.yaml": usersOf(300)
        .map(({ name, team }) => `${name}:\n  team: ${team}\n`)
        .join(""),
      "main.tf": `resource "terraform_data" "user" {
  for_each = yamldecode(file("users.yaml"))
  input    = yamldecode(file("users.yaml"))[each.key].team
}
`,
    },
  ],
  [
    "a template that is given all 1,000 users, for each",
    20,
    {
      ...overUsers(1000, '[for u in local.users : templatefile("t.tftpl", { user = u, all = local.by_name })]'),
      "t.tftpl": `\${user.name} reports to \${all[user.manager].team}\n`,
    },
  ],
  [
    "1,000 module instances that each validate one map of 1,000",
    20,
    {
      "terraform.tfvars.json": JSON.stringify({ hosts }),
      "main.tf": `variable "hosts" {}
module "host" {
  source   = "./host"
  for_each = var.hosts
  hosts    = var.hosts
}
`,
      "host/main.tf": `variable "hosts" {
  validation {
    condition     = alltrue([for address in var.hosts : startswith(address, "10.")])
    error_message = "All addresses must be private."
  }
}
`,
    },
  ],
  ["a conditional over 5,000 objects", 5, overUsers(5000, "length(local.users) > 0 ? local.users : []")],
  ["`toset` of 5,000 objects", 5, overUsers(5000, "toset(local.users)")],
];

export function measureLoops(preview: Command, tofuPlan: Command, scratch: string): void {
  heading("Loops", ["input", "tofu", "target", "native"]);
  for (const [index, [name, target, files]] of loops.entries()) {
    const folder = written(join(scratch, `${index}`), files);
    timeOnce(["tofu", "get"], folder);
    const theirs = timeOnce(tofuPlan, folder);
    row(name, duration(theirs), `${target}×`, speedUp(time(preview, folder), theirs, target));
  }
}
