// An earlier revision of a whole project. It is no part of the project, and so is never stored or shared.
import type { Files } from "../client/connection.ts";
import type { Assumption, Revisions, Unstored } from "../client/model.ts";
import { manifestName } from "./archive.ts";
import { decode, isSame } from "./bytes.ts";
import type { Link } from "./links.ts";
import { isConfiguration } from "./project.ts";

export interface Revision extends Unstored {
  files: Files;
}

export interface Base {
  label: string;
  /** Absent if it comes from a folder or a zip. */
  commit?: string;
  earlier: Revision;
  /** What the project has on disk, and a browser does not hand over. */
  unseen: Unstored;
  assumptions: Assumption[];
  /** Says whether Git ignores a path, which need not exist. */
  ignores?(path: string): Promise<boolean>;
}

/** Takes the missing files that Git ignores as not known, in both revisions. Gives nothing if there are none. */
export async function withBuiltFiles(base: Base, missing: string[]): Promise<Base | undefined> {
  const built: Unstored["absent"] = {};
  const reason = "Git ignores it and it is not here, so a pipeline may make it";
  for (const path of missing) if (await base.ignores?.(path)) built[path] = { version: "", reason };
  const add = <T extends Unstored>(to: T) => ({ ...to, absent: { ...to.absent, ...built } });
  return Object.keys(built).length > 0 ? { ...base, earlier: add(base.earlier), unseen: add(base.unseen) } : undefined;
}

/** A file that is the same as in the later revision is held once. */
export function baseOfFolder(label: string, earlier: Files, later: Files): Base {
  const files = new Map(earlier);
  files.delete(manifestName);
  for (const [path, bytes] of later) if (isSame(bytes, files.get(path))) files.set(path, bytes);
  return { label, earlier: { files, links: {}, absent: {} }, unseen: { links: {}, absent: {} }, assumptions: [] };
}

/** Gives the files that the engine must hold for both revisions, and the names under which it holds them. */
export function revisionsOf(later: Files, { earlier, unseen }: Base): { revisions: Revisions; files: Files } {
  const files = new Map(later);
  const names = [...earlier.files].map(([path, bytes]) => {
    const stored = later.get(path) === bytes ? path : `/before/${path}`;
    files.set(stored, bytes);
    return [path, stored];
  });
  const unstoredBefore = { links: earlier.links, absent: earlier.absent, unlisted: unseen.unlisted };
  return { revisions: { before: Object.fromEntries(names), unstoredBefore, unstored: unseen }, files };
}

export interface Folder {
  name: string;
  files: Files;
  links?: Link[];
}

/** Two folders are revisions if they share the path of a configuration file, and neither calls into the other. */
export function asRevisions(folders: Folder[]): [earlier: Folder, later: Folder] | undefined {
  const [a, b, third] = [...folders].sort(
    (a, b) => recencyOf(a.name) - recencyOf(b.name) || a.name.localeCompare(b.name, "en", { numeric: true }),
  );
  if (!a || !b || third || refersTo(a, b) || refersTo(b, a)) return undefined;
  return [...a.files.keys()].some((path) => isConfiguration(path) && b.files.has(path)) ? [a, b] : undefined;
}

function recencyOf(name: string): number {
  const has = (words: RegExp) => Number(name.split(/[^a-z]+/i).some((word) => words.test(word)));
  return (
    has(/^(after|head|later|new|next)$/i) - has(/^(base|before|earlier|main|master|old|orig(inal)?|prev(ious)?)$/i)
  );
}

function refersTo(folder: Folder, { name }: Folder): boolean {
  const mentions = (text = "") => text.includes(`../${name}/`) || text.includes(`../${name}"`);
  return [...folder.files].some(([path, bytes]) => isConfiguration(path) && mentions(decode(bytes)));
}
