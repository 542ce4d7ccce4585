// Keeps the user's projects in this browser, so that opening one never costs another.
import { createStore, del, get, set, update } from "idb-keyval";
import { type Project, withoutFiles } from "./project.ts";

export interface Saved {
  id: string;
  name: string;
  savedAt: number;
}

interface Stored {
  version: 1;
  project: Project;
  /** The dropped files that were kept in memory only. */
  forgotten: string[];
}

const store = createStore("planlens", "work");

export async function listSaved(): Promise<Saved[]> {
  return (await get<Saved[]>("index", store)) ?? [];
}

const changeIndex = (change: (index: Saved[]) => Saved[]) =>
  update<Saved[]>("index", (old) => change(old ?? []), store);

export async function save(whole: Project): Promise<void> {
  const forgotten = whole.keepsDropped ? [] : whole.dropped.filter((path) => whole.files.has(path));
  const project = withoutFiles(whole, (path) => forgotten.includes(path));
  const { id, name } = project;
  await Promise.all([
    set(`project ${id}`, { version: 1, project, forgotten } satisfies Stored, store),
    changeIndex((index) => [{ id, name, savedAt: Date.now() }, ...index.filter((saved) => saved.id !== id)]),
  ]);
}

export function load(id: string): Promise<Stored | undefined> {
  return get<Stored>(`project ${id}`, store);
}

export async function forget(id: string): Promise<void> {
  await Promise.all([del(`project ${id}`, store), changeIndex((index) => index.filter((saved) => saved.id !== id))]);
}
