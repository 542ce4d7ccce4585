#!/usr/bin/env node
// The command planlens-prepare.
import { parseArgs } from "node:util";
import { prepareSite } from "./preparing.ts";
import { Site } from "./site.ts";

const usage = `Usage: planlens-prepare [--base=PATH] FOLDER

Works out the plan of each <plan-lens> in a built site, so that its readers need no engine.
It fails if an example has an error, unless that has the attribute expect-error.

  --base=PATH  the path or URL at which FOLDER is served (default /)`;

const examples = (count: number) => `${count} ${count === 1 ? "example" : "examples"}`;

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { base: { type: "string", default: "/" }, help: { type: "boolean", short: "h" } },
  });
  if (values.help) return console.log(usage);
  const [folder, another] = positionals;
  if (!folder || another) throw new Error(usage);

  const { count, failures } = await prepareSite(new Site(folder, values.base));
  if (count === 0) throw new Error(`No page in ${folder} has a <plan-lens>. Give the folder of the built site.`);
  for (const { place, cause } of failures) console.error(`${place}:\n${cause.replace(/^/gm, "  ")}\n`);
  if (failures.length > 0) throw new Error(`${failures.length} of ${examples(count)} failed.`);
  console.log(`Prepared ${examples(count)} in ${folder}.`);
}

await main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
