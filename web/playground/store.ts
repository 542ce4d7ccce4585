// The open project, and where the user is in it.
import { batch, computed, signal } from "@preact/signals";
import type { Fix, Place } from "../client/model.ts";
import { splice } from "../project/bytes.ts";
import { withEditsLinked } from "../project/links.ts";
import { join } from "../project/paths.ts";
import { markEdit, markPrivacy, privacyOf } from "../project/privacy.ts";
import { mainFileOf, newProject, type Project, withFile, withFileRenamed, withSettings } from "../project/project.ts";
import type { Settings } from "../project/settings.ts";
import { withStepsRenamed } from "../project/undo.ts";
import { notice } from "./notices.ts";

export const project = signal<Project>(newProject("", new Map(), { isUntouched: true }));

/** The project's paths in order, joined by NUL. Typing changes the files and not their names. */
export const fileNames = computed(() => [...project.value.files.keys()].sort().join("\0"));

/** The file in the editor. With a line, the editor goes there. */
export const position = signal<{ path: string; line?: number; column?: number }>({ path: "" });

/** A narrow screen shows one pane at a time. */
export type Pane = "files" | "editor" | "plan";
export const pane = signal<Pane>("plan");

export function switchTo(next: Project): void {
  batch(() => {
    project.value = next;
    position.value = { path: mainFileOf(next) };
    notice.value = undefined;
  });
}

export function change(edit: (current: Project) => Project): void {
  const [before, after] = [project.value, edit(project.value)];
  project.value = { ...after, files: withEditsLinked(before.files, after.files, after.links), isUntouched: false };
}

export const changeSettings = (settings: Partial<Settings>) => change((current) => withSettings(current, settings));

export function writeFile(path: string, bytes: Uint8Array): void {
  markEdit(path, project.value.files.get(path), bytes);
  change((current) => withFile(current, path, bytes));
}

export function renameFile(from: string, to: string): void {
  const bytes = project.value.files.get(from);
  // A damaged state may be known by its name alone.
  if (bytes) markPrivacy(bytes, privacyOf(from, bytes));
  change((current) => withStepsRenamed(withFileRenamed(current, from, to), from, to));
}

export function goTo(path: string, line?: number, column?: number): void {
  position.value = { path, line, column };
  pane.value = "editor";
}

/** The engine names files relative to the root module. */
export const pathOf = (filename: string) => join(project.value.settings.root, filename);

export function openPlace({ file, line, column }: Place): void {
  if (project.value.files.has(pathOf(file))) goTo(pathOf(file), line, column);
}

export function applyFix({ range, replacement }: Fix): void {
  const path = pathOf(range.filename);
  const bytes = project.value.files.get(path);
  if (bytes) writeFile(path, splice(bytes, range.start.byte, range.end.byte, replacement));
}

/** Adds blocks to the end of a file of the root module, unless it has them already, and shows them. */
export function append(filename: string, blocks: string): void {
  const path = pathOf(filename);
  const bytes = project.value.files.get(path) ?? new Uint8Array();
  const text = new TextDecoder().decode(bytes);
  const gap = bytes.length > 0 ? "\n" : "";
  const found = text.indexOf(blocks.trimEnd());
  if (found < 0) writeFile(path, splice(bytes, bytes.length, bytes.length, `${gap}${blocks.trimEnd()}\n`));
  goTo(path, (found < 0 ? text + gap : text.slice(0, found)).split("\n").length);
}
