// Keeps the review in step with the project and its base, while it is shown.
import { batch, computed, effect, signal } from "@preact/signals";
import type { Files } from "../client/connection.ts";
import type { ReviewOutcome, ReviewParams } from "../client/model.ts";
import { type Base, revisionsOf, withBuiltFiles } from "../project/base.ts";
import { planParamsOf } from "../project/project.ts";
import { base, compareWith, isReviewing, setSides } from "./comparing.ts";
import { cancel, reviewProgress, slowCalls, withEngine } from "./engine.ts";
import { diagnosticOf } from "./planner.ts";
import { project } from "./store.ts";

export const reviewsAll = signal(false);

/** The index of the root whose plan is open. */
export const chosenRoot = signal<number>();

interface Asked {
  files: Files;
  base: Base;
  options: Pick<ReviewParams, "all" | "env" | "features">;
}

const files = computed(() => project.value.files);
const env = computed(() => project.value.settings.env);
const features = computed(() => project.value.settings.features);
const wanted = computed<Asked | undefined>(
  () =>
    base.value && {
      files: files.value,
      base: base.value,
      options: { all: reviewsAll.value, env: env.value, features: features.value },
    },
);

const asked = signal<Asked>();
const answered = signal<{ to: Asked; outcome: ReviewOutcome }>();

/** Absent while the review is being made. */
export const review = computed(() => (answered.value?.to === wanted.value ? answered.value?.outcome : undefined));

export function startReviewer(): void {
  effect(() => {
    const next = wanted.value;
    if (isReviewing.value && next && next !== asked.value) queueMicrotask(() => run(next));
  });
}

export function reviewAgain(): void {
  asked.value = undefined;
}

async function run(to: Asked): Promise<void> {
  if (to !== wanted.value || to === asked.value) return;
  batch(() => {
    asked.value = to;
    answered.value = chosenRoot.value = reviewProgress.value = undefined;
  });
  // Nobody waits any more for the plan or the review that is under way.
  if (slowCalls.value > 0) cancel();
  const { revisions, files } = revisionsOf(to.files, to.base);
  const { commit, assumptions } = to.base;
  const { packs, suppliedModules } = planParamsOf(project.value);
  const params = {
    ...revisions,
    base: commit,
    cwd: `/${project.value.name}`,
    ...to.options,
    packs,
    suppliedModules,
    assumptions,
  };
  const outcome = await withEngine((engine) =>
    engine.callWithShards("review", { ...params, isForPage: true }, files),
  ).catch((error): ReviewOutcome => ({ diagnostics: [diagnosticOf(error, "review")] }));
  const better = await withBuiltFiles(to.base, outcome.notFound ?? []).catch(() => undefined);
  if (to !== asked.value) return;
  if (better && isReviewing.value && to.base === base.value) return compareWith(better);
  batch(() => {
    answered.value = { to, outcome };
    if (outcome.sides && to.base === base.value) setSides(outcome.sides);
  });
}
