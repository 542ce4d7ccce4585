// Saves the open project as it changes, and opens the right one on arrival.
import { computed, effect, signal, untracked } from "@preact/signals";
import { examples } from "../examples/index.ts";
import { isSharedFragment } from "../project/archive.ts";
import { type Project, titleOf } from "../project/project.ts";
import { projectOfRecords, type Records } from "../project/records.ts";
import { Keeper, type News } from "./keeper.ts";
import { attempt, notice } from "./notices.ts";
import { openExample, openLink } from "./opening.ts";
import { forget, listSaved, load, migrate, type Saved } from "./storage.ts";
import { project, switchTo } from "./store.ts";

export const savedWork = signal<Saved[]>([]);

/** That of the open project, and those of others that are not yet stored as they were left. */
const keepers = signal<Keeper[]>([]);
const keeperOf = (id: string) => keepers.value.find((keeper) => keeper.project.id === id);

/** The projects whose latest work is only in this tab, because the browser refuses to store it. */
export const unstored = computed(() => keepers.value.filter((keeper) => keeper.failure.value !== undefined));

const otherTabs = new BroadcastChannel("planlens work");

function list({ id, saved }: News): void {
  savedWork.value = [...(saved ? [saved] : []), ...savedWork.value.filter((other) => other.id !== id)];
}

function announce(news: News): void {
  list(news);
  otherTabs.postMessage(news);
}

function hear(news: News): void {
  list(news);
  const keeper = keeperOf(news.id);
  if (news.keys) {
    void attempt(() => keeper?.follow(news.keys ?? []));
    return;
  }
  keeper?.noteErased();
  if (news.id !== project.value.id) return;
  const text = `Another tab removed ${titleOf(project.value)} from this browser. It is stored again if you edit it.`;
  notice.value = { text };
}

function keep(opened: Project, stored: Records = new Map()): Keeper {
  const keeper = new Keeper(opened, stored, announce);
  keepers.value = [...keepers.value.filter(({ isBehind }) => isBehind), keeper];
  return keeper;
}

/** What a tab has open is in its history entry, which survives a reload and is no other tab's. */
interface Visit {
  id?: string;
  example?: string;
}

const openId = computed(() => project.value.id);
const untouchedExample = computed(() => (project.value.isUntouched ? project.value.example : undefined));
const currentVisit = (): Visit => ({ id: openId.value, example: untouchedExample.value });

export async function openSaved(id: string): Promise<boolean> {
  const stored = keeperOf(id) ? undefined : await load(id);
  const keeper = keeperOf(id) ?? (stored && keep(projectOfRecords(id, stored), stored));
  if (keeper) switchTo(keeper.project);
  return keeper !== undefined;
}

export async function forgetSaved(id: string): Promise<void> {
  if (id === project.value.id) openExample(examples[0]);
  keeperOf(id)?.stop();
  keepers.value = keepers.value.filter((keeper) => keeper.project.id !== id);
  await forget(id);
  announce({ id });
}

async function openFirst(): Promise<void> {
  const visit: Visit = history.state ?? {};
  const example = examples.find(({ id }) => id === visit.example);

  const saved = savedWork.value.find(({ id }) => id === visit.id) ?? (example ? undefined : savedWork.value[0]);
  let isOpen = false;
  try {
    isOpen = saved !== undefined && (await openSaved(saved.id));
  } finally {
    if (!isOpen) openExample(example ?? examples[0]);
  }
}

async function openFragment(): Promise<void> {
  const fragment = location.hash;
  try {
    await openLink(fragment);
  } finally {
    // The link would overwrite later edits on a reload. Until it is open, it is all that there is.
    if (project.value.files.size === 0) await openFirst();
    history.replaceState(currentVisit(), "", location.pathname + location.search);
  }
}

export async function startPersistence(): Promise<void> {
  otherTabs.onmessage = ({ data }: MessageEvent<News>) => hear(data);
  // A browser may refuse storage altogether, and the page still works.
  savedWork.value = await migrate()
    .then(listSaved)
    .catch(() => []);
  // A link may need the engine, and the page is drawn meanwhile.
  const followLink = () => isSharedFragment(location.hash) && attempt(openFragment);
  if (!followLink()) await attempt(openFirst);
  addEventListener("hashchange", followLink);
  addEventListener("beforeunload", (event) => keepers.value.some(({ isBehind }) => isBehind) && event.preventDefault());

  effect(() => history.replaceState(currentVisit(), ""));
  effect(() => {
    const current = project.value;
    if (!current.isUntouched) untracked(() => (keeperOf(current.id) ?? keep(current)).save(current));
  });
}
