// A step holds only what one action changed, so that undoing it leaves all later work in place.
import type { FileKind } from "../client/model.ts";
import { changedPaths } from "./bytes.ts";
import { markPrivacy, type Privacy, privacyOf } from "./privacy.ts";
import { freePath, newId, type Project, withAllSettings, withFile, withoutFiles } from "./project.ts";

/** A file's content, with what is known of it. */
export interface Content {
  bytes: Uint8Array;
  kind?: FileKind;
  privacy?: Privacy;
}

export function contentOf({ files, kinds }: Project, path: string): Content | undefined {
  const bytes = files.get(path);
  return bytes && { bytes, kind: kinds.get(path), privacy: privacyOf(path, bytes) };
}

export function withContent(project: Project, path: string, { bytes, kind, privacy }: Content): Project {
  markPrivacy(bytes, privacy);
  return { ...withFile(project, path, bytes), kinds: kind ? new Map(project.kinds).set(path, kind) : project.kinds };
}

export interface Step {
  id: string;
  at: number;
  /** Says what was done, as in "Deleted main.tf". */
  label: string;
  isSimulation?: boolean;
  /** Of the later content there is only a checksum, so that adding a state does not store it. */
  files: { path: string; before?: Content; after?: string }[];
  /** The root whose settings it changed, with the state that it chose and the var files that it ticked. */
  root: string;
  state: { before: string; after: string };
  /** The comparison that choosing that state ended. */
  base: string;
  varFiles: string[];
}

/** This is FNV-1a. The browser's own digests need HTTPS. */
function checksum(bytes?: Uint8Array): string | undefined {
  if (!bytes) return undefined;
  let hash = 0x811c9dc5;
  for (let at = 0; at < bytes.length; at++) hash = Math.imul(hash ^ (bytes[at] ?? 0), 0x01000193);
  return `${bytes.length} ${hash}`;
}

export function stepBetween(before: Project, after: Project, label: string): Step {
  return {
    id: newId(),
    at: Date.now(),
    label,
    files: changedPaths(before.files, after.files).map((path) => ({
      path,
      before: contentOf(before, path),
      after: checksum(after.files.get(path)),
    })),
    root: after.settings.root,
    state: { before: before.settings.state, after: after.settings.state },
    base: after.settings.base ? "" : before.settings.base,
    varFiles: after.settings.varFiles.filter((path) => !before.settings.varFiles.includes(path)),
  };
}

const mostSteps = 30;

export const withStep = (project: Project, step: Step): Project => ({
  ...project,
  steps: [...project.steps, step].slice(-mostSteps),
});

/** Makes the steps that wrote a file follow it to its new name. */
export function withStepsRenamed(project: Project, from: string, to: string): Project {
  const rename = (path: string) => (path === from ? to : path);
  const follow = (step: Step): Step => ({
    ...step,
    files: step.files.map((file) => ({ ...file, path: rename(file.path) })),
    state: { before: rename(step.state.before), after: rename(step.state.after) },
    varFiles: step.varFiles.map(rename),
  });
  const wrote = (step: Step) => step.files.some(({ path, after }) => path === from && after);
  return { ...project, steps: project.steps.map((step) => (wrote(step) ? follow(step) : step)) };
}

/** A file that has been written since stays as it is, and the remarks say so. */
export function withStepUndone(project: Project, step: Step): { project: Project; remarks: string[] } {
  const isEdited = ({ path, after }: Step["files"][number]) =>
    project.files.has(path) && checksum(project.files.get(path)) !== after;
  const edited = new Set(step.files.filter(isEdited).map(({ path }) => path));
  const reverted = new Set(step.files.map(({ path }) => path).filter((path) => !edited.has(path)));
  let next = withoutFiles(project, (path) => reverted.has(path));
  const remarks: string[] = [];
  for (const { path, before } of step.files) {
    const place = edited.has(path) ? freePath(next, `${path}.orig`) : path;
    if (before) next = withContent(next, place, before);
    if (!edited.has(path)) continue;
    remarks.push(`${path} has been edited since, so it stays.${before ? ` What it held before is in ${place}.` : ""}`);
  }
  next = withAllSettings(next, ({ root, state, base, varFiles }) => {
    if (root !== step.root) return {};
    return {
      state: state === step.state.after ? step.state.before : state,
      base: base || (state === step.state.after ? step.base : ""),
      varFiles: varFiles.filter((path) => !step.varFiles.includes(path)),
    };
  });
  const lost = next.lost.filter((path) => !reverted.has(path));
  return { project: { ...next, lost, steps: project.steps.filter(({ id }) => id !== step.id) }, remarks };
}
