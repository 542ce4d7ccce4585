// Has the engine tell what each file holds, once for each content.
import { computed, effect } from "@preact/signals";
import type { Files } from "../client/connection.ts";
import type { FileKind } from "../client/model.ts";
import { markPrivacy } from "../project/privacy.ts";
import type { Project } from "../project/project.ts";
import { type Sensitive, sensitiveIn } from "../project/sharing.ts";
import { planCallOf } from "./comparing.ts";
import { ask } from "./engine.ts";
import { latest } from "./planner.ts";
import { project } from "./store.ts";

/** Gives the name under which the engine holds each of some files, beside those of the plan on screen. */
export function besideOpenFiles(some: Files): { names: Map<string, string>; files: Files } {
  const files = new Map(planCallOf(project.value).files);
  const names = new Map<string, string>();
  for (const [path, bytes] of some) {
    const name = files.get(path) === bytes ? path : `/opening/${path}`;
    names.set(path, name);
    files.set(name, bytes);
  }
  return { names, files };
}

const told = new WeakMap<Uint8Array, FileKind | undefined>();

export async function sniff(some: Files): Promise<Project["kinds"]> {
  const unseen = new Map([...some].filter(([, bytes]) => !told.has(bytes)));
  if (unseen.size > 0) {
    const { names, files } = besideOpenFiles(unseen);
    const kinds = new Map(Object.entries(await ask("sniff", { files: [...names.values()] }, files)));
    for (const [path, bytes] of unseen) {
      const kind = kinds.get(names.get(path) ?? "");
      told.set(bytes, kind);
      markPrivacy(bytes, kind && kind !== "pack" ? "private" : "ordinary");
    }
  }
  const kinds = new Map<string, FileKind>();
  for (const [path, bytes] of some) {
    const kind = told.get(bytes);
    if (kind) kinds.set(path, kind);
  }
  return kinds;
}

/** Looks at the files as they are at this moment, whatever they were when they came. */
export async function findSensitive(of: Project): Promise<Sensitive> {
  const kinds = await sniff(of.files);
  return sensitiveIn({ ...of, kinds }, await ask("screen", {}, planCallOf(of).files));
}

/** Typing has the engine to itself. */
const pause = 400;

/** Keeps the open project's kinds true to its content. */
export function startSniffing(): void {
  const files = computed(() => project.value.files);
  async function update(of: Files): Promise<void> {
    const kinds = await sniff(of);
    const current = project.value;
    const isAsItWas = kinds.size === current.kinds.size && [...kinds].every(([p, k]) => current.kinds.get(p) === k);
    if (current.files === of && !isAsItWas) project.value = { ...current, kinds };
  }
  effect(() => {
    const of = files.value;
    // If the engine is stopped, the next plan brings another attempt.
    const timer = latest.value && setTimeout(() => update(of).catch(() => {}), pause);
    return () => clearTimeout(timer);
  });
}
