// A simulated state is a file like any other, so it can be read, shared and downloaded.
import { computed } from "@preact/signals";
import { isSimulated } from "../project/environments.ts";
import { firstFree } from "../project/paths.ts";
import { privateFilesOf } from "../project/privacy.ts";
import { type Project, withSettings } from "../project/project.ts";
import { withContent } from "../project/undo.ts";
import { sentenceOf } from "../view/diagnostics.tsx";
import { planCallOf } from "./comparing.ts";
import { withEngine } from "./engine.ts";
import { limitFactor } from "./planner.ts";
import { pathOf, project } from "./store.ts";
import { act } from "./undoing.ts";

/** The step that made the state which the plan starts from. */
export const lastSimulation = computed(() => {
  const { steps, settings } = project.value;
  return steps.findLast(({ isSimulation, state }) => isSimulation && state.after === settings.state);
});

/** Each environment of a root has a simulated state of its own. */
function placeFor({ settings, parked }: Project): string {
  const isTaken = (path: string) => parked.some(({ state }) => state === path);
  const path = isSimulated(settings.state) ? settings.state : pathOf("simulated.tfstate");
  return firstFree(path, (number) => pathOf(`simulated-${number}.tfstate`), isTaken);
}

export async function simulate(what: "apply" | "refresh"): Promise<void> {
  const before = project.value;
  const options = what === "refresh" ? { mode: "refresh-only" as const, replace: [] } : {};
  const params = { ...planCallOf(before).params, ...options, limits: limitFactor.value };
  const { text, diagnostics = [] } = await withEngine((engine) =>
    engine.callWithShards("simulate", params, before.files),
  );
  const errors = diagnostics.filter(({ severity }) => severity === "error").slice(0, 2);
  if (errors.length > 0) throw new Error(errors.map(sentenceOf).join(" "));
  if (project.value.id !== before.id) return;
  if (project.value.settings !== before.settings) {
    throw new Error("The root or its options changed meanwhile, so nothing was simulated.");
  }

  const path = placeFor(before);
  // It may hold every secret of the state that it was made from.
  const privacy = privateFilesOf(before).length > 0 ? "private" : "public";
  const content = { bytes: new TextEncoder().encode(text), kind: "state", privacy } as const;
  const label = what === "apply" ? "Simulated an apply" : "Simulated a refresh";
  act(label, (current) => withSettings(withContent(current, path, content), { state: path }), { isSimulation: true });
}
