// Measures how the search for causes grows, where one edit replaces many objects and as many others read them.
import { join } from "node:path";
import { written } from "./inputs.ts";
import { time, timeOnce } from "./processes.ts";
import { duration, heading, judged, row } from "./report.ts";

/** What each reader takes from the replaced objects. */
const readings = {
  "an item of `flatten`": "flatten([for host in terraform_data.host : [host.id]])[count.index]",
  "an item of `try`": "element(try(terraform_data.host[*].id, []), count.index)",
  "a digest of all": '[count.index, sha1(join(",", terraform_data.host[*].id))]',
};

/** The hosts come from a map that is written out, in which the edit changes every value. */
function configuration(count: number, reading: string, image: string): string {
  const hosts = Array.from({ length: count }, (_, index) => `    "${index}" = { image = "${image}" }\n`);
  return `locals {
  hosts = {\n${hosts.join("")}  }
}
resource "terraform_data" "host" {
  count            = ${count}
  triggers_replace = local.hosts[count.index].image
}
resource "terraform_data" "reader" {
  count            = ${count}
  triggers_replace = ${reading}
}
`;
}

export function measureCauses(planlens: string, scratch: string): void {
  heading("Causes of 1,000 replacements: at most 6 times those of 250", ["each reads", "with a state", "comparing"]);
  for (const [index, [name, reading]] of Object.entries(readings).entries()) {
    const [few = [], many = []] = [125, 500].map((count) => {
      const [base = "", later = ""] = ["old", "new"].map((image) =>
        written(join(scratch, `${index}-${count}`, image), { "main.tf": configuration(count, reading, image) }),
      );
      timeOnce([planlens, "apply", "-auto-approve"], base);
      const flags = [`-state=${join(base, "terraform.tfstate")}`, `-base=${base}`];
      return flags.map((flag) => time([planlens, "preview", flag], later));
    });
    const cells = many.map((taken, form) => {
      const growth = taken / (few[form] ?? Number.NaN);
      return judged(`${duration(taken)}: ${growth.toFixed(1)}×`, growth <= 6);
    });
    row(name, ...cells);
  }
}
