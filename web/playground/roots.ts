// The roots of the open project, as the engine finds them.
import { batch, computed, effect, signal } from "@preact/signals";
import type { Inputs } from "../client/model.ts";
import { withEnvironment, withRoot } from "../project/environments.ts";
import { isSetTo, mainFileOf, type Project } from "../project/project.ts";
import { sides, unseen } from "./comparing.ts";
import { ask } from "./engine.ts";
import { latest, turns } from "./planner.ts";
import { change, fileNames, position, project } from "./store.ts";

const found = signal<{ id: string; roots: Inputs[] }>();

/** Each root in each of its environments. */
export const roots = computed(() => (found.value?.id === project.value.id ? found.value.roots : []));

/** The folders of the roots, with the one that is planned even if it does not look like one. */
export const rootFolders = computed(() =>
  [...new Set([...roots.value.map(({ root }) => root), project.value.settings.root])].sort(),
);

const known = computed(() => [...roots.value, ...(sides.value ?? []).flatMap(({ after }) => after ?? [])]);

/** The one that the settings have chosen, if any. */
export const environment = computed(() => known.value.find((inputs) => isSetTo(project.value.settings, inputs)));

/** Searches again when a file comes or goes, but only once the plan has had its turn. */
export function startSearchingRoots(): void {
  const subject = computed(
    () => latest.value && [project.value.id, unseen.value !== undefined, fileNames.value].join("\0"),
  );
  let searched: string | undefined;
  effect(() => {
    if (subject.value === undefined || subject.value === searched) return;
    searched = subject.value;
    const { id, files } = project.peek();
    ask("roots", { unstored: unseen.peek() }, files).then(
      (roots) => {
        found.value = { id, roots };
      },
      () => {
        // The engine was stopped. The next plan brings another search.
        searched = undefined;
      },
    );
  });
}

function turn(edit: (current: Project) => Project): void {
  const { settings } = project.value;
  batch(() => {
    change(edit);
    if (settings !== project.value.settings) turns.value++;
    if (settings.root !== project.value.settings.root || !position.value.path)
      position.value = { path: mainFileOf(project.value) };
  });
}

export const chooseRoot = (root: string) => turn((current) => withRoot(current, root));

export const chooseEnvironment = (inputs: Inputs) =>
  turn((current) => withEnvironment(current, inputs, [inputs, ...known.value]));
