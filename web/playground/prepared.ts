// The examples' plans, which the build works out with the same engine, so that one is there before the engine is.
import type { Project } from "../project/project.ts";
import type { Planned } from "../project/whole.ts";
import { type PlanSource, sourceOfWhole } from "../view/source.ts";

/** The build fills this in, by the examples' IDs. */
declare const PREPARED: Record<string, Planned>;

const prepared = PREPARED;

/** Gives nothing unless the project is an example as it was built. */
export function preparedPlanOf({ example = "", isUntouched }: Project) {
  const { whole, diagnostics = [] } = (isUntouched && prepared[example]) || {};
  if (!whole) return undefined;
  // The State tab is there from the start, and waits until the engine's own plan takes this one's place.
  const source: PlanSource = { ...sourceOfWhole(whole), prior: () => new Promise(() => {}) };
  return { source, diagnostics };
}
