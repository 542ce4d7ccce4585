// The configurations that are measured.
import { appendFileSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";

/** Each keystroke of an edit replaces the digit that ends a text in a file. */
export interface Edit {
  file: string;
  endingIn: string;
}

export interface Input {
  name: string;
  /** Holds the root module and all that it calls. */
  folder: string;
  /** The root module, relative to the folder. */
  root: string;
  /** Changes one output, in the root module's first file. */
  slightEdit: Edit;
  /** Changes a value that most instances are made from. */
  sweepingEdit?: Edit;
  /** How many times faster than OpenTofu a preview is to be. */
  targets: { native: number; page: number };
}

interface Shape {
  files(instances: number): Record<string, string>;
  sweepingEdit?: Edit;
  targets: Input["targets"];
}

function chainBlock(index: number): string {
  const parent = index === 0 ? '"root"' : `terraform_data.r${Math.floor(index / 2)}.id`;
  return `resource "terraform_data" "r${index}" {
  input = { parent = ${parent}, tags = merge({ team = "a" }, { Name = "r${index}" }) }
}
`;
}

const blocksPerFile = 50;

export const shapes = {
  wide: {
    files: (instances) => ({
      "main.tf": `resource "terraform_data" "subnet" {
  count = ${instances / 2}
  input = { cidr = cidrsubnet("10.0.0.0/8", 16, count.index), name = format("net-%05d", count.index) }
}
resource "terraform_data" "host" {
  count = ${instances / 2}
  input = { subnet = terraform_data.subnet[count.index].input.cidr, id = terraform_data.subnet[count.index].id }
}
output "names" { value = terraform_data.subnet[*].input.name }
`,
    }),
    sweepingEdit: { file: "main.tf", endingIn: 'cidrsubnet("10' },
    targets: { native: 100, page: 50 },
  },
  chain: {
    files: (instances) =>
      Object.fromEntries(
        Array.from({ length: instances / blocksPerFile }, (_, file) => [
          `part${String(file).padStart(4, "0")}.tf`,
          Array.from({ length: blocksPerFile }, (_, block) => chainBlock(file * blocksPerFile + block)).join(""),
        ]),
      ),
    targets: { native: 10, page: 20 },
  },
  modules: {
    files: (instances) => ({
      "main.tf": `module "app" {
  source   = "./app"
  for_each = toset(flatten([for a in range(${instances / 100}) : [for b in range(50) : "app-\${a}-\${b}"]]))
  name     = each.key
}
output "ids" { value = { for name, app in module.app : name => app.id } }
`,
      "app/main.tf": `variable "name" { type = string }
resource "terraform_data" "boot" {
  input = templatefile("\${path.module}/boot.tftpl", { name = var.name, ports = [22, 80, 443] })
}
resource "terraform_data" "host" { triggers_replace = terraform_data.boot.output }
output "id" { value = terraform_data.host.id }
`,
      "app/boot.tftpl": `#!/bin/sh\nhostname \${name}\n%{ for port in ports ~}\nufw allow \${port}\n%{ endfor ~}\n`,
    }),
    sweepingEdit: { file: "app/main.tf", endingIn: "ports = [22" },
    targets: { native: 30, page: 50 },
  },
} satisfies Record<string, Shape>;

function addSlightEdit(folder: string, file: string): Edit {
  appendFileSync(join(folder, file), '\noutput "note" { value = "note 0" }\n');
  return { file, endingIn: '"note 0' };
}

/** Writes files into a folder, and returns that. */
export function written(folder: string, files: Record<string, string>): string {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

export function generated(name: keyof typeof shapes, instances: number, scratch: string): Input {
  const shape: Shape = shapes[name];
  const files = shape.files(instances);
  const folder = written(join(scratch, `${name}-${instances}`), files);
  const slightEdit = addSlightEdit(folder, Object.keys(files)[0] ?? "");
  return { name, folder, root: ".", slightEdit, sweepingEdit: shape.sweepingEdit, targets: shape.targets };
}

/** Copies a root module that has a main.tf, with as much of what is above it as its sources reach. */
export function copied(module: string, scratch: string): Input {
  const text = readFileSync(join(module, "main.tf"), "utf8");
  const climbs = [...text.matchAll(/source\s*=\s*"((?:\.\.\/?)+)/g)].map(([, up = ""]) => up);
  const top = resolve(module, climbs.sort((a, b) => b.length - a.length)[0] ?? ".");
  const [folder, root] = [join(scratch, basename(top)), relative(top, module) || "."];
  cpSync(top, folder, { recursive: true, filter: (path) => basename(path) !== ".git" });
  const file = join(root, "main.tf");
  const range = /= "10\.\d+(?=\.0\.0\/16")/.exec(text);
  return {
    name: join(basename(top), root),
    folder,
    root,
    slightEdit: addSlightEdit(folder, file),
    sweepingEdit: range ? { file, endingIn: range[0] } : undefined,
    targets: { native: 50, page: 50 },
  };
}

const statePath = ({ folder, root }: Input) => join(folder, root, "terraform.tfstate");

export const hasState = (input: Input) => existsSync(statePath(input));

/** With no state, OpenTofu asks its mock of AWS for the zones. The preview gets them too, and so has as much to do. */
export function dropState(input: Input): void {
  rmSync(statePath(input), { force: true });
  const zones = 'mock_data "aws_availability_zones" { defaults = { names = ["a", "b", "c"] } }\n';
  appendFileSync(join(input.folder, input.root, "planlens.tfmock.hcl"), zones);
}
