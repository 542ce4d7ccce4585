// Under `planlens serve`, opens the folder that it serves and follows the edits made on disk.

import { unzip } from "../project/archive.ts";
import { isSame } from "../project/bytes.ts";
import type { Project } from "../project/project.ts";
import { attempt, notice } from "./notices.ts";
import { projectOf } from "./opening.ts";
import { project, switchTo } from "./store.ts";

export const isServed = new URLSearchParams(location.search).has("served");

const pause = 500;

/** Takes over what changed on disk, and so keeps the edits that were made here to other files. */
function merge(open: Project, before: Project, now: Project): Project {
  const files = new Map(open.files);
  for (const path of before.files.keys()) if (!now.files.has(path)) files.delete(path);
  for (const [path, bytes] of now.files) if (!isSame(bytes, before.files.get(path))) files.set(path, bytes);
  const { state } = now.settings.state === before.settings.state ? open.settings : now.settings;
  return {
    ...open,
    files,
    kinds: new Map([...open.kinds, ...now.kinds]),
    settings: { ...open.settings, state },
  };
}

let tag = "";
let onDisk: Project | undefined;

async function refresh(): Promise<void> {
  const response = await fetch("project.zip", { headers: { "If-None-Match": tag } });
  if (response.status === 304) return;
  if (!response.ok) throw new Error(await response.text());
  tag = response.headers.get("ETag") ?? "";
  const now = await projectOf({
    name: "served",
    files: unzip(new Uint8Array(await response.arrayBuffer()), "The folder"),
  });
  const before = onDisk;
  onDisk = { ...now, id: before?.id ?? now.id, isUntouched: true };
  if (before && project.value.id !== before.id) return;
  // A new reference to a folder further up moves every path.
  if (before?.settings.root === now.settings.root) project.value = merge(project.value, before, now);
  else switchTo(onDisk);
  if (notice.value?.isError) notice.value = undefined;
}

async function keepFollowing(): Promise<void> {
  try {
    await refresh();
  } catch (error) {
    // That is how fetch fails when nothing answers.
    if (error instanceof TypeError)
      throw new Error("planlens serve has stopped, so edits on disk no longer show here.");
    notice.value = { text: (error as Error).message, isError: true };
  }
  setTimeout(() => attempt(keepFollowing), pause);
}

export const followServedFolder = () => attempt(keepFollowing);
