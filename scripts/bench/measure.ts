// Measures what has been built against the tofu on PATH.
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { measureCauses } from "./causes.ts";
import { measureComparing, measureComparison } from "./comparison.ts";
import { measureEmbeds } from "./embeds.ts";
import { compressed, timeFirstVisit } from "./first-visit.ts";
import { copied, dropState, generated, hasState, type Input, shapes } from "./inputs.ts";
import { measureInstances, measureSets } from "./large.ts";
import { measureLoops } from "./loops.ts";
import { Playground } from "./page.ts";
import { type Command, peakMemory, time, timeOnce } from "./processes.ts";
import { duration, heading, judged, row, speedUp } from "./report.ts";
import { measureReview } from "./review.ts";

const {
  values: { only, repository },
  positionals: [planlens = "", ...modules],
} = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string", multiple: true }, repository: { type: "string" } },
});

const shapeNames = Object.keys(shapes) as (keyof typeof shapes)[];
const scratch = mkdtempSync(join(tmpdir(), "planlens-bench-"));
const rootOf = (input: Input) => join(input.folder, input.root);
const tofuPlan: Command = ["tofu", "plan", "-refresh=false", "-no-color"];
const preview: Command = [planlens, "preview", "-json"];
const applyFlags = ["apply", "-auto-approve", "-no-color"];

/** Chromium runs only meanwhile, since it works in the background and would slow what else is timed. */
async function withPlayground<T>(profile: string, use: (playground: Playground) => Promise<T>): Promise<T> {
  const playground = await Playground.start(join(scratch, `profile-${profile}`));
  return use(playground).finally(playground.close);
}

async function compare(input: Input): Promise<void> {
  const theirs = time(tofuPlan, rootOf(input));
  const native = time(preview, rootOf(input));
  const { slightEdit, sweepingEdit, targets } = input;
  const edits = sweepingEdit ? [slightEdit, sweepingEdit] : [slightEdit];
  const [slight, sweeping] = await withPlayground("plans", (playground) => playground.timeEdits(input, edits));
  row(
    `${input.name}, ${hasState(input) ? "with a state" : "no state"}`,
    duration(theirs),
    `${targets.native}×`,
    speedUp(native, theirs, targets.native),
    `${targets.page}×`,
    speedUp(slight, theirs, targets.page),
    speedUp(sweeping, theirs, targets.page),
  );
}

const inputsIn = (folder: string) => [
  ...shapeNames.map((name) => generated(name, 1000, folder)),
  ...modules.map((module) => copied(module, folder)),
];

const parts: Record<string, () => Promise<void> | void> = {
  async plans() {
    heading("Plans", ["input", "tofu", "target", "native", "target", "page, slight edit", "page, sweeping edit"]);
    for (const input of inputsIn(scratch)) {
      timeOnce(["tofu", "get"], rootOf(input));
      if (input.name in shapes) timeOnce([planlens, ...applyFlags], rootOf(input));
      if (hasState(input)) await compare(input);
      dropState(input);
      await compare(input);
    }
  },

  loops: () => measureLoops(preview, tofuPlan, join(scratch, "loops")),

  sets: () => measureSets(planlens, join(scratch, "sets")),

  instances: () => measureInstances(planlens, tofuPlan, join(scratch, "instances")),

  causes: () => measureCauses(planlens, join(scratch, "causes")),

  comparison() {
    const inputs = inputsIn(join(scratch, "comparison"));
    inputs.forEach(dropState);
    measureComparison(planlens, inputs, join(scratch, "comparison", "sides"));
  },

  comparing() {
    const inputs = inputsIn(join(scratch, "comparing"));
    for (const input of inputs) {
      if (input.name in shapes) timeOnce([planlens, ...applyFlags], rootOf(input));
      if (!hasState(input)) dropState(input);
    }
    const sides = join(scratch, "comparing", "sides");
    return withPlayground("comparing", (playground) => measureComparing(playground, inputs, sides));
  },

  async growth() {
    heading("From 1,000 to 10,000 instances, natively: at most 12 times, and 500 MB", ["input", "time", "memory"]);
    for (const name of shapeNames) {
      const inputs = [1000, 10_000].map((instances) => generated(name, instances, join(scratch, "growth")));
      for (const label of ["no state", "with a state"]) {
        const [before = 0, after = 0] = inputs.map((input) => time(preview, input.folder));
        const memory: number[] = [];
        for (const input of inputs) memory.push(await peakMemory(preview, input.folder));
        const [small = 0, large = 0] = memory;
        row(
          `${name}, ${label}`,
          judged(`${duration(after)}: ${(after / before).toFixed(1)}×`, after <= 12 * before),
          judged(`${large.toFixed(0)} MB: ${(large / small).toFixed(1)}×`, large <= 12 * small && large < 500),
        );
        for (const input of inputs) if (!hasState(input)) timeOnce([planlens, ...applyFlags], input.folder);
      }
    }
  },

  loading: () =>
    withPlayground("loading", async (playground) => {
      heading("Loading the page", ["what", "target", "measured"]);
      const firstPlan = await playground.timeFirstPlan();
      row("first plan, from cached files", "1 s", judged(duration(firstPlan), firstPlan < 1000));
      const size = compressed("engine/planlens.wasm").length / 1e6;
      row("the engine, with brotli", "3.5 MB", judged(`${size.toFixed(2)} MB`, size <= 3.5));
      const { readable, live, download } = await timeFirstVisit();
      const beside = (time: number) => `${duration(time)}: ${(time / download).toFixed(2)} of the engine's download`;
      row(
        "first visit at 10 Mbit/s, to a readable plan",
        "a third",
        judged(beside(readable), 3 * readable <= download),
      );
      row("first visit at 10 Mbit/s, to a live plan", "", beside(live));
    }),

  embeds: () => measureEmbeds(join(scratch, "embeds")),

  memory: () =>
    withPlayground("memory", async (playground) => {
      heading("The worker's memory", ["input", "after 100 edits", "after 1,000"]);
      const sizes = await playground.watchMemory(generated("modules", 100, scratch), shapes.modules.sweepingEdit);
      const [early = 0, late = 0] = [sizes[0], sizes.at(-1)];
      row("modules, 100 instances", `${early.toFixed(0)} MB`, judged(`${late.toFixed(0)} MB`, late <= 1.1 * early));
    }),

  review() {
    // The last root module is the measure, which is an AWS network where the conformance cases are at hand.
    const [module] = modules.slice(-1);
    const folder = join(scratch, "review");
    const root = rootOf(module ? copied(module, folder) : generated("wide", 1000, folder));
    timeOnce(["tofu", "get"], root);
    const given = repository && resolve(process.env.INIT_CWD ?? ".", repository);
    return measureReview(planlens, time(tofuPlan, root), folder, given);
  },

  apply() {
    heading("Apply", ["input", "tofu", "target", "native"]);
    const [theirs = 0, ours] = ["tofu", planlens].map((program, index) =>
      timeOnce([program, ...applyFlags], generated("wide", 1000, join(scratch, `apply-${index}`)).folder),
    );
    row("wide", duration(theirs), "5×", speedUp(ours, theirs, 5));
  },
};

try {
  console.log(`${cpus().length} cores of ${cpus()[0]?.model}`);
  for (const name of only ?? Object.keys(parts)) {
    const part = parts[name];
    if (!part) throw new Error(`There is no part "${name}". The parts are ${Object.keys(parts).join(", ")}.`);
    await part();
  }
} finally {
  rmSync(scratch, { recursive: true });
}
