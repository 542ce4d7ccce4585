// Saves the open project as it changes, and opens the right one on arrival.
import { effect, signal } from "@preact/signals";
import { examples } from "../examples/index.ts";
import { isSharedFragment } from "../project/archive.ts";
import { type Project, sizeOf } from "../project/project.ts";
import { attempt, notice } from "./notices.ts";
import { openExample, openLink } from "./opening.ts";
import { forget, listSaved, load, type Saved, save } from "./storage.ts";
import { project, switchTo } from "./store.ts";

export const savedWork = signal<Saved[]>([]);

/** What a tab has open is in its history entry, which survives a reload and is no other tab's. */
interface Visit {
  id?: string;
  example?: string;
}

export async function openSaved(id: string): Promise<boolean> {
  const stored = await load(id);
  if (stored) switchTo(stored);
  return stored !== undefined;
}

export async function forgetSaved(id: string): Promise<void> {
  if (id === project.value.id) openExample(examples[0]);
  unsaved.delete(id);
  await forget(id);
  savedWork.value = await listSaved();
}

async function openFirst(): Promise<void> {
  const visit: Visit = history.state ?? {};
  const example = examples.find(({ id }) => id === visit.example);

  const saved = savedWork.value.find(({ id }) => id === visit.id) ?? (example ? undefined : savedWork.value[0]);
  if (!saved || !(await openSaved(saved.id))) openExample(example ?? examples[0]);
}

async function openFragment(): Promise<void> {
  const fragment = location.hash;
  // The link would overwrite later edits on a reload.
  history.replaceState(history.state, "", location.pathname + location.search);
  try {
    await openLink(fragment);
  } finally {
    if (project.value.files.size === 0) await openFirst();
  }
}

const unsaved = new Map<string, Project>();
let isSaving = false;

/** One write is under way at a time, and the edits made meanwhile share the next. */
async function saveSoon(changed: Project): Promise<void> {
  unsaved.set(changed.id, changed);
  if (isSaving) return;
  isSaving = true;
  try {
    for (const [id, next] of unsaved) {
      unsaved.delete(id);
      await save(next);
      savedWork.value = await listSaved();
      // A write copies every file, which in a large project would slow typing.
      await new Promise((resolve) => setTimeout(resolve, sizeOf(next.files) / 10_000));
    }
  } catch (error) {
    notice.value = { text: `This browser did not store your work (${error}). Download it to keep it.`, isError: true };
  } finally {
    isSaving = false;
  }
}

export async function startPersistence(): Promise<void> {
  // A browser may refuse storage altogether, and the page still works.
  savedWork.value = await listSaved().catch(() => []);
  // A link may need the engine, and the page is drawn meanwhile.
  const followLink = () => isSharedFragment(location.hash) && attempt(openFragment);
  if (!followLink()) await openFirst();
  addEventListener("hashchange", followLink);

  let opened = project.value;
  effect(() => {
    const current = project.value;
    const visit: Visit = { id: current.id, example: current.isUntouched ? current.example : undefined };
    if (JSON.stringify(visit) !== JSON.stringify(history.state)) history.replaceState(visit, "");
    if (current !== opened && !current.isUntouched) void saveSoon(current);
    opened = current;
  });
}
