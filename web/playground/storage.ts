// Keeps the user's projects in this browser, so that opening one never costs another.
import { createStore, get, promisifyRequest, update } from "idb-keyval";
import { newId } from "../project/project.ts";
import { type ProjectOfVersion1, type Records, recordsOfVersion1 } from "../project/records.ts";

export interface Saved {
  id: string;
  name: string;
  savedAt: number;
}

const version = 2;

// The database keeps its one store, since a tab of the earlier release that is still open would block an upgrade.
const store = createStore("planlens", "work");

const savedKey = (id: string) => ["saved", id];
const recordKey = (id: string, key: string) => ["record", id, key];
/** An array sorts after every string. */
const below = (...start: string[]) => IDBKeyRange.bound(start, [...start, []]);

/** Version 1 had a record for each project, and a list of them all. */
const oldIndexKey = "index";
const oldKey = (id: string) => `project ${id}`;
const oldIndex = async () => (await get<Saved[]>(oldIndexKey, store)) ?? [];

/** Ends when all that was asked of the store is done, or none of it. */
function committed({ transaction }: IDBObjectStore): Promise<void> {
  // Without this, the browser would wait for the page before it writes, and the page may be closing.
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error ?? new Error("The write was stopped."));
  });
}

export async function listSaved(): Promise<Saved[]> {
  const [old, saved] = await Promise.all([
    oldIndex(),
    store("readonly", (work) => promisifyRequest<Saved[]>(work.getAll(below("saved")))),
  ]);
  const byId = new Map([...old, ...saved].map((each) => [each.id, each]));
  return [...byId.values()].sort((a, b) => b.savedAt - a.savedAt);
}

/** Gives nothing if the project is not stored. */
export function load(id: string): Promise<Records | undefined> {
  return store("readonly", async (work) => {
    const [saved, old, keys, values] = await Promise.all([
      promisifyRequest(work.get(savedKey(id))),
      promisifyRequest(work.get(oldKey(id))),
      promisifyRequest(work.getAllKeys(below("record", id))),
      promisifyRequest(work.getAll(below("record", id))),
    ]);
    if (!saved) return old && recordsOfVersion1(old.project);
    if (saved.version !== version) throw new Error(`${saved.name} was stored by a newer planlens. Reload the page.`);
    const records = new Map(keys.map((key, at) => [(key as string[])[2], values[at]]));
    // The page was closed between a first write that failed and the clearing up after it.
    if (!records.has("about")) throw new Error(`This browser had no room for ${saved.name}, so it cannot be opened.`);
    return records;
  });
}

function request(work: IDBObjectStore, id: string, keys: string[]): () => Records {
  const requests = keys.map((key) => [key, work.get(recordKey(id, key))] as const);
  return () => new Map(requests.map(([key, { result }]) => [key, result]));
}

export function read(id: string, keys: string[]): Promise<Records> {
  return store("readonly", (work) => {
    const results = request(work, id, keys);
    return committed(work).then(results);
  });
}

function put(work: IDBObjectStore, saved: Saved, changes: Records): void {
  try {
    work.put({ version, ...saved }, savedKey(saved.id));
    for (const [key, value] of changes) {
      if (value === undefined) work.delete(recordKey(saved.id, key));
      else work.put(value, recordKey(saved.id, key));
    }
  } catch (error) {
    work.transaction.abort();
    throw error;
  }
}

/** Writes all the changes or none. Gives what the watched records held until then. */
export function write(saved: Saved, changes: Records, watched: string[]): Promise<Records> {
  return store("readwrite", (work) => {
    const overwritten = request(work, saved.id, watched);
    put(work, saved, changes);
    return committed(work).then(overwritten);
  });
}

/** Leaves a record of version 1, if there is one. */
export function erase(id: string): Promise<void> {
  return store("readwrite", (work) => {
    work.delete(savedKey(id));
    work.delete(below("record", id));
    return committed(work);
  });
}

export async function forget(id: string): Promise<void> {
  await erase(id);
  await store("readwrite", (work) => promisifyRequest(work.delete(oldKey(id))));
  await update<Saved[]>(oldIndexKey, (index = []) => index.filter((saved) => saved.id !== id), store);
}

/** A project for which there is no room stays as it is, and opens all the same. */
export async function migrate(): Promise<void> {
  for (const saved of await oldIndex()) await migrateOne(saved).catch(() => {});
}

function migrateOne(saved: Saved): Promise<void> {
  return store("readwrite", async (work) => {
    const [index, old, taken] = await Promise.all([
      promisifyRequest<Saved[]>(work.get(oldIndexKey)),
      promisifyRequest<{ project: ProjectOfVersion1 } | undefined>(work.get(oldKey(saved.id))),
      promisifyRequest(work.count(savedKey(saved.id))),
    ]);
    // If a tab of the earlier release has written it again since it was migrated, each copy has work of its own.
    if (old) put(work, { ...saved, id: taken ? newId() : saved.id }, recordsOfVersion1(old.project));
    const others = index.filter(({ id }) => id !== saved.id);
    work.put(others, oldIndexKey);
    work.delete(oldKey(saved.id));
    return committed(work);
  });
}
