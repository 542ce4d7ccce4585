// Settings belong to one root in one environment. Turning to another parks them, and brings back that one's own.
import type { Inputs } from "../client/model.ts";
import { isSetTo, type Project } from "./project.ts";
import { defaultSettings, type Settings } from "./settings.ts";

export const isSimulated = (path: string) => /(^|\/)simulated(-\d+)?\.tfstate$/.test(path);

const allOf = ({ settings, parked }: Project) => [settings, ...parked];

function turnedTo(project: Project, settings: Settings): Project {
  if (settings === project.settings) return project;
  // These two hold for every unit, as they do in a review.
  const { env, features } = project.settings;
  const parked = allOf(project).filter((other) => other !== settings);
  return { ...project, settings: { ...settings, env, features }, parked };
}

/** Gives a root as it was left. */
export function withRoot(project: Project, root: string): Project {
  return turnedTo(project, allOf(project).find((settings) => settings.root === root) ?? { ...defaultSettings, root });
}

/**
 * Gives one of the known environments as it was left. With a root alone, it gives the settings that are none of them.
 * On a first visit, it takes over those of the root's settings that say nothing about an environment.
 */
export function withEnvironment(project: Project, chosen: Inputs, known: Inputs[]): Project {
  const { root, environment, workspace = "", varFiles = [], vars = {} } = chosen;
  const isChosen = Boolean(environment || workspace) || varFiles.length + Object.keys(vars).length > 0;
  const isKnown = (settings: Settings) => known.some((inputs) => inputs.environment && isSetTo(settings, inputs));
  const ofRoot = allOf(project).filter((settings) => settings.root === root);
  const left = ofRoot.find((settings) => (isChosen ? isSetTo(settings, chosen) : !isKnown(settings)));
  if (left) return turnedTo(project, left);

  const [latest = defaultSettings] = ofRoot;
  // A user may well drop a state first, and then say which environment it is of.
  const { state, remoteStates } = isKnown(latest) || isSimulated(latest.state) ? defaultSettings : latest;
  return turnedTo(project, { ...latest, root, workspace, varFiles, vars, state, remoteStates });
}
