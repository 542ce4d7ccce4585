// A project as the browser stores it: a record for each file and each undo step, and a few for the rest.
// An edit then writes only what it changed, and two tabs that change different things do not overwrite each other.
import { withRoot } from "./environments.ts";
import { isStorable, markPrivacy, privacyOf } from "./privacy.ts";
import { isConfiguration, newProject, type Project } from "./project.ts";
import { defaultSettings, readSettings } from "./settings.ts";
import { type Content, contentOf, type Step } from "./undo.ts";

/**
 * By key: "file PATH" has a Content, "step ID" a Step, and "withheld PATH" marks a file that is not stored as it is.
 * "about" and "settings" have JSON, and "inspected" a path. Among changes, a record with no value is deleted.
 */
export type Records = Map<string, unknown>;

export const pathOfKey = (key: string) => (key.startsWith("file ") ? key.slice("file ".length) : undefined);

export const contentAt = (records: Records, key: string) => records.get(key) as Content | undefined;

/** Takes what is stored already, which stays for a file that may not be stored as it is now. */
export function recordsOf(project: Project, stored: Records): Records {
  const { name, title, example, links, keepsPrivate, settings, parked, inspected } = project;
  const records: Records = new Map([
    ["about", JSON.stringify({ name, title, example, links, keepsPrivate })],
    ["settings", JSON.stringify([settings, ...parked])],
    ["inspected", inspected ?? ""],
  ]);
  const mayStore = (content?: Content) => !content || keepsPrivate || isStorable(content.privacy);
  for (const path of project.lost) records.set(`withheld ${path}`, true);
  for (const path of project.files.keys()) {
    const [key, content] = [`file ${path}`, contentOf(project, path)];
    const earlier = contentAt(stored, key);
    if (mayStore(content)) {
      records.set(key, earlier?.bytes === content?.bytes ? earlier : content);
      continue;
    }
    records.set(`withheld ${path}`, true);
    // Pasting a state into main.tf must not cost the rest of it.
    const isWorthKeeping = content?.privacy === undefined || isConfiguration(path);
    if (earlier && isWorthKeeping && isStorable(privacyOf(path, earlier.bytes))) records.set(key, earlier);
  }
  for (const step of project.steps) {
    if (step.files.every(({ before }) => mayStore(before))) records.set(`step ${step.id}`, step);
  }
  return records;
}

export function changesBetween(before: Records, after: Records): Records {
  const changes: Records = new Map([...after].filter(([key, value]) => before.get(key) !== value));
  for (const key of before.keys()) if (!after.has(key)) changes.set(key, undefined);
  return changes;
}

/** Whether the records hold any file, if only a deleted one. */
export const holdWork = (records: Records) =>
  [...records].some(
    ([key, value]) => pathOfKey(key) || (key.startsWith("step ") && (value as Step).files.some(({ before }) => before)),
  );

function withRecords(project: Project, changes: Records): Project {
  const [files, kinds, lost] = [new Map(project.files), new Map(project.kinds), new Set(project.lost)];
  const steps = new Map(project.steps.map((step) => [step.id, step]));
  const put = <T>(map: Map<string, T>, key: string, value?: T) => (value ? map.set(key, value) : map.delete(key));
  let next = project;
  for (const [key, value] of changes) {
    const [type = ""] = key.split(" ", 1);
    const name = key.slice(type.length + 1);
    if (type === "file") {
      const content = contentAt(changes, key);
      if (content) markPrivacy(content.bytes, content.privacy);
      put(files, name, content?.bytes);
      put(kinds, name, content?.kind);
      next = { ...next, files, kinds };
    } else if (type === "step") put(steps, name, value as Step | undefined);
    else if (type === "withheld" && value) lost.add(name);
    else if (type === "withheld") lost.delete(name);
    else if (type === "about" && value) next = { ...next, title: undefined, ...JSON.parse(String(value)) };
    else if (type === "settings" && value) {
      // Work from an earlier release lacks the later settings.
      const [settings, ...parked] = JSON.parse(String(value)).map(readSettings);
      next = { ...next, settings, parked };
    }
  }
  return { ...next, lost: [...lost], steps: [...steps.values()].sort((a, b) => a.at - b.at) };
}

export function projectOfRecords(id: string, records: Records): Project {
  const project = withRecords(newProject("", new Map(), { id }), records);
  const inspected = String(records.get("inspected"));
  return { ...project, inspected: project.files.has(inspected) ? inspected : undefined };
}

/** Takes in what another tab has stored. Which root or plan is on screen is each tab's own affair. */
export function withChangesOfOtherTab(project: Project, changes: Records): Project {
  const next = withRoot(withRecords(project, changes), project.settings.root);
  return { ...next, inspected: next.files.has(next.inspected ?? "") ? next.inspected : undefined };
}

/** Version 1 was one record with all of this. */
export interface ProjectOfVersion1 extends Pick<Project, "name" | "files" | "kinds" | "inspected" | "example"> {
  settings: Partial<Project["settings"]>;
  /** The states and plans from the user's disk. Those that are not among the files were not stored. */
  dropped: string[];
  keepsDropped: boolean;
}

export function recordsOfVersion1({ name, files, dropped, keepsDropped, ...old }: ProjectOfVersion1): Records {
  // What was stored stays stored.
  for (const [path, bytes] of files) markPrivacy(bytes, dropped.includes(path) ? "private" : "public");
  const project = newProject(name, files, {
    kinds: old.kinds,
    inspected: old.inspected,
    example: old.example,
    settings: { ...defaultSettings, ...old.settings },
    lost: dropped.filter((path) => !files.has(path)),
    // Opening a link used to tick this, where with no state the user could not even see it.
    keepsPrivate: keepsDropped && dropped.length > 0,
  });
  return recordsOf(project, new Map());
}
