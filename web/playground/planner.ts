// Keeps the plan in step with the project.
import { batch, computed, effect, signal } from "@preact/signals";
import { Cancelled, EngineStopped } from "../client/connection.ts";
import type { Diagnostic, Outcome, Overview } from "../client/model.ts";
import type { Project } from "../project/project.ts";
import type { PlanSource } from "../view/source.ts";
import { base, isReviewing, planCallOf } from "./comparing.ts";
import { ask, cancel, slowCalls, withEngine } from "./engine.ts";
import { preparedPlanOf } from "./prepared.ts";
import { project } from "./store.ts";

export const showsSensitive = signal(false);

/** The latest answer, and the project that it is about. */
export const latest = signal<{ outcome: Outcome; of: Project; wasStopped?: boolean }>();

/** Multiplies every limit, once the user has chosen to go on past one. */
export const limitFactor = signal(1);

interface Good {
  source: PlanSource;
  of: Project;
  modules?: string[];
  showSensitive?: boolean;
  /** Set for a plan that the build made, which is shown until the engine has answered. */
  prepared?: { diagnostics: Diagnostic[] };
}

/** The last plan that had no errors. */
export const lastGood = signal<Good>();

const contentNumbers = new WeakMap<Uint8Array, number>();
let contentsSeen = 0;

/** Tells a file from another that took its name. */
function numberOf(content?: Uint8Array): number | undefined {
  if (content && !contentNumbers.has(content)) contentNumbers.set(content, contentsSeen++);
  return content && contentNumbers.get(content);
}

/** Counts the user's turns to another root or environment. */
export const turns = signal(0);

/** A plan of one subject never stands in for another's, and its secrets start hidden. */
export const subject = computed(() => {
  const { id, inspected, files, settings } = project.value;
  return JSON.stringify([id, inspected, numberOf(files.get(inspected ?? "")), settings.root, turns.value]);
});

const files = computed(() => project.value.files);
const settings = computed(() => project.value.settings);

/** Whether the latest answer is about the project as it is now. */
export const isCurrent = computed(
  () => latest.value?.of.files === files.value && latest.value.of.settings === settings.value,
);

/** Whether the plan on screen is not that of the project as it is now, and none is about to take its place. */
export const isStale = computed(() => {
  if (latest.value) return !latest.value.outcome.overview || (slowCalls.value > 0 && !isCurrent.value);
  const { of } = lastGood.value ?? {};
  return of?.files !== files.value || of.settings !== settings.value;
});

/** Half-typed text is nearly always wrong, so its errors wait for a pause. */
const errorDelay = 300;
const leastPatience = 2000;

let running: { isOverdue: boolean; isOutdated: boolean } | undefined;
let lastDuration = 0;
let errorTimer: ReturnType<typeof setTimeout> | undefined;

export function startPlanner(): void {
  effect(() => {
    void [subject.value, base.value];
    batch(() => {
      latest.value = undefined;
      showsSensitive.value = false;
      limitFactor.value = 1;
      forgetPlan();
      const of = project.peek();
      const prepared = !base.value && preparedPlanOf(of);
      if (prepared) lastGood.value = { source: prepared.source, of, prepared };
    });
  });
  effect(() => {
    // A last good plan would go on showing its secrets for as long as the text has errors.
    if (lastGood.value?.showSensitive && !showsSensitive.value && !latest.value?.outcome.overview) forgetPlan();
  });
  effect(() => {
    void [subject.value, files.value, settings.value, showsSensitive.value, base.value, limitFactor.value];
    if (!isReviewing.value) queueMicrotask(planAgain);
  });
}

function forgetPlan(): void {
  lastGood.value = undefined;
  // An engine that was stopped has forgotten already.
  ask("forget", {}).catch(() => {});
}

export function planAgain(): void {
  clearTimeout(errorTimer);
  if (!running) void run();
  else {
    running.isOutdated = true;
    if (running.isOverdue) cancel();
  }
}

async function run(): Promise<void> {
  const current = { isOverdue: false, isOutdated: false };
  running = current;
  // The edit that the user made meanwhile may be the one that ends a runaway.
  const watchdog = setTimeout(
    () => {
      current.isOverdue = true;
      if (current.isOutdated) cancel();
    },
    Math.max(leastPatience, 3 * lastDuration),
  );
  const [of, about, against, showSensitive] = [project.value, subject.value, base.value, showsSensitive.value];
  const answer = await plan(of, showSensitive);
  clearTimeout(watchdog);
  running = undefined;

  const { overview, modules = [] } = answer.outcome;
  const isWanted = about === subject.value && against === base.value && showSensitive === showsSensitive.value;
  if (overview && isWanted) {
    batch(() => {
      latest.value = { ...answer, of };
      lastGood.value = { source: sourceOf(overview), of, modules, showSensitive };
    });
  } else if (!current.isOutdated && isWanted) {
    errorTimer = setTimeout(
      () => {
        latest.value = { ...answer, of };
      },
      latest.value?.outcome.overview ? errorDelay : 0,
    );
  }
  if (current.isOutdated) void run();
}

async function plan(of: Project, showSensitive: boolean): Promise<{ outcome: Outcome; wasStopped?: boolean }> {
  const { params, files } = planCallOf(of);
  try {
    return await withEngine(async (connection) => {
      const start = performance.now();
      const outcome = await (of.inspected
        ? connection.callWithShards("inspect", { file: of.inspected, showSensitive }, of.files)
        : connection.callWithShards("plan", { ...params, showSensitive, limits: limitFactor.value }, files));
      lastDuration = performance.now() - start;
      return { outcome };
    });
  } catch (error) {
    return { outcome: { diagnostics: [diagnosticOf(error as Error, "plan")] }, wasStopped: true };
  }
}

export function diagnosticOf(error: Error, of: "plan" | "review"): Diagnostic {
  if (error instanceof Cancelled) {
    return { severity: "warning", summary: "Cancelled", detail: `The ${of} starts again with your next edit.` };
  }
  return error instanceof EngineStopped
    ? error.diagnostic
    : { severity: "error", summary: `No ${of}`, detail: error.message };
}

function sourceOf(overview: Overview): PlanSource {
  return {
    overview,
    detail: (id) => ask("detail", { id }),
    causes: () => ask("causes", {}),
    hints: () => ask("hints", {}),
    outputs: () => ask("outputs", {}),
    templates: () => ask("templates", {}),
    template: (id) => ask("template", { id }),
    graph: () => ask("graph", {}),
    async prior() {
      const overview = await ask("prior", {});
      return overview && { overview, detail: (id) => ask("detail", { id, prior: true }) };
    },
  };
}
