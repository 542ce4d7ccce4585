// Usage: npm run fuzz [-- [--seconds=600] TARGET...]
import { parseArgs } from "node:util";
import { fuzzLinks } from "../web/tests/link-fuzzer.ts";
import { run } from "./commands.ts";

const { values, positionals } = parseArgs({
  options: { seconds: { type: "string", default: "600" } },
  allowPositionals: true,
});
const seconds = Number(values.seconds);

// By default Go spends up to a minute on shortening each input that reaches new code.
const inGo = (folder: string, name: string) => () =>
  run("go", [
    "test",
    `./engine/internal/${folder}`,
    "-run=^$",
    `-fuzz=^${name}$`,
    `-fuzztime=${seconds}s`,
    "-fuzzminimizetime=20x",
  ]);

function* seedsInTime(): Generator<number> {
  const end = Date.now() + seconds * 1000;
  for (let seed = Date.now() % 2 ** 30; Date.now() < end; seed += 1) yield seed;
}

const targets: Record<string, () => void> = {
  state: inGo("planfile", "FuzzState"),
  "plan-json": inGo("planfile", "FuzzPlanJSON"),
  "binary-plan": inGo("planfile", "FuzzBinaryPlan"),
  "saved-plan": inGo("planfile", "FuzzSavedPlan"),
  pack: inGo("preview", "FuzzPack"),
  mime: inGo("explain/document", "FuzzMultipart"),
  preview: inGo("preview", "FuzzPreview"),
  link: () => console.log(fuzzLinks(seedsInTime())),
};

for (const name of positionals.length > 0 ? positionals : Object.keys(targets)) {
  const target = targets[name];
  if (!target || !(seconds > 0)) {
    console.error(`Give a number of --seconds, and any of the targets ${Object.keys(targets).join(", ")}.`);
    process.exit(1);
  }
  console.log(`\n== ${name}`);
  target();
}
