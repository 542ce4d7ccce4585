// Fetches what an embed's src and state name, and has the engine tell what is among it.
import type { Caller } from "../client/connection.ts";
import type { Fetch } from "../client/mirror.ts";
import type { FileKind } from "../client/model.ts";
import { filesOfFragment, isSharedFragment, isZip, manifestName, readManifest } from "../project/archive.ts";
import type { Folder } from "../project/base.ts";
import { unpack, unwrapped } from "../project/folders.ts";
import { limiter } from "../project/intake.ts";
import { join } from "../project/paths.ts";
import {
  firstRootOf,
  inspectableIn,
  isConfiguration,
  newProject,
  type Project,
  withoutFiles,
  withSettings,
} from "../project/project.ts";
import type { Inputs } from "./inputs.ts";

export interface Sources {
  project: Project;
  /** Whether src names its root module. */
  hasRoot: boolean;
  state?: Uint8Array;
}

/** The page that an embed is on, and how to fetch from there. */
export interface Page {
  url: string;
  fetch: Fetch;
}

async function get(url: URL, { fetch }: Page): Promise<Uint8Array> {
  const response = await fetch(url).catch(() => undefined);
  const body = response?.ok && (await response.arrayBuffer().catch(() => undefined));
  if (body) return new Uint8Array(body);
  throw new Error(`${url} could not be fetched${response?.ok === false ? ` (${response.status})` : ""}.`);
}

function listedIn(bytes: Uint8Array, url: URL): { files: string[]; root?: string } {
  try {
    const { files, root } = JSON.parse(new TextDecoder().decode(bytes));
    return { files: files.map((path: string) => join(path)), root: root === undefined ? undefined : join(root) };
  } catch {
    throw new Error(`${url} is neither a zip nor a manifest such as {"files": ["main.tf"]}.`);
  }
}

function ofZip(wrapped: Omit<Folder, "name">): Sources {
  const { name, files, links } = unwrapped({ ...wrapped, name: "example" });
  const manifest = files.get(manifestName);
  const project = newProject(name, files, manifest ? readManifest(manifest) : { links });
  return { project: withoutFiles(project, (path) => path === manifestName), hasRoot: manifest !== undefined };
}

async function ofSrc(src: string, page: Page): Promise<Sources> {
  if (!src) return { project: newProject("example", new Map()), hasRoot: true };
  if (isSharedFragment(src)) return ofZip({ files: filesOfFragment(src) });
  const url = new URL(src, page.url);
  const bytes = await get(url, page);
  if (isZip(bytes)) return ofZip(unpack(src, bytes));

  const { files: paths, root } = listedIn(bytes, url);
  const count = limiter(src);
  async function fetchFile(path: string): Promise<[string, Uint8Array]> {
    const content = await get(new URL(path.split("/").map(encodeURIComponent).join("/"), url), page);
    count(content.length);
    return [path, content];
  }
  const files = new Map(await Promise.all(paths.map(fetchFile)));
  const name = decodeURIComponent(url.pathname.split("/").at(-2) || "example");
  return { project: withSettings(newProject(name, files), { root: root ?? "" }), hasRoot: root !== undefined };
}

export async function fetchSources({ src, state }: Inputs["files"], page: Page): Promise<Sources> {
  const [sources, bytes] = await Promise.all([
    ofSrc(src, page),
    state ? get(new URL(state, page.url), page) : undefined,
  ]);
  return { ...sources, state: bytes };
}

/** What only the engine can tell of the files in src. */
export interface Survey {
  root: string;
  kinds: Record<string, FileKind>;
  /** The plan or state that is shown in place of a preview. */
  inspected?: string;
}

/** Needs no engine for configuration files whose root module is named. */
export async function surveyOf({ project, hasRoot }: Sources, engine: Caller): Promise<Survey> {
  const { files, settings, inspected } = project;
  const others = [...files.keys()].filter((path) => !isConfiguration(path));
  const kinds = others.length > 0 ? await engine.call("sniff", { files: others }, files) : {};
  if (hasRoot) return { root: settings.root, kinds, inspected };
  const roots = (await engine.call("roots", {}, files)).map((found) => found.root);
  const root = firstRootOf(files, roots);
  if (root !== undefined) return { root, kinds };
  // A CI artifact is a zip with a plan and no configuration.
  return { root: "", kinds, inspected: inspectableIn({ files, kinds: new Map(Object.entries(kinds)) })[0] };
}
