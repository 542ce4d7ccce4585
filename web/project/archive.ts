// A download and a shared link hold the same zip: one folder with the files and a manifest.
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import type { Files } from "../client/connection.ts";
import { type Brought, gitFoldersAmong, isSkipped, limiter } from "./intake.ts";
import { followLinks, type Link, linkFlags, readLinks } from "./links.ts";
import { join } from "./paths.ts";
import type { Project } from "./project.ts";
import { readSettings } from "./settings.ts";

export const manifestName = ".planlens.json";
/** Version 1, which bundles still have, lacks the title, the links and the settings of other roots. */
const version = 2;

export const isZip = (bytes: Uint8Array) => strFromU8(bytes.subarray(0, 2), true) === "PK";

export function zip({ name, title, files, links, settings, parked, inspected }: Project): Uint8Array<ArrayBuffer> {
  const manifest = strToU8(JSON.stringify({ version, title, settings, parked, inspected, links }));
  const entries = [...files, [manifestName, manifest] as const].map(([path, bytes]) => [`${name}/${path}`, bytes]);
  return zipSync(Object.fromEntries(entries), { level: 9 }) as Uint8Array<ArrayBuffer>;
}

export const unzip = (bytes: Uint8Array, what: string): Files => unzipWithLinks(bytes, what).files;

/** No entry grows past the size that it declares, so counting those bounds the memory. */
export function unzipWithLinks(bytes: Uint8Array, what: string): Pick<Project, "files" | "links"> {
  const count = limiter(what);
  try {
    const flags = linkFlags(bytes).values();
    const linkPaths: string[] = [];
    const entries = unzipSync(bytes, {
      filter({ name, size, originalSize }) {
        if (flags.next().value) linkPaths.push(join(name));
        if (/[/\\]$/.test(name) || join(name) === "" || isSkipped(join(name))) return false;
        count(Math.max(size, originalSize));
        return true;
      },
    });
    const files = new Map(Object.entries(entries).map(([path, content]) => [join(path), content]));
    const links = readLinks(files, linkPaths);
    for (const path of linkPaths) files.delete(path);
    return { files: followLinks(files, links, count), links };
  } catch (error) {
    const isFromLibrary = error instanceof RangeError || "code" in Object(error);
    throw isFromLibrary ? new Error(`${what} is damaged or cut short, and cannot be opened.`) : error;
  }
}

/** Takes a zip that unzip has opened, and inflates each file of a .git only when it is asked for. */
export function gitFoldersIn(bytes: Uint8Array, what: string): Brought["gitFolders"] {
  const sizes = new Map<string, number>();
  unzipSync(bytes, { filter: ({ name, originalSize }) => !sizes.set(name, originalSize) });
  async function inflate(wanted: string): Promise<Blob> {
    limiter(what)(sizes.get(wanted) ?? 0);
    return new Blob(
      Object.values(unzipSync(bytes, { filter: ({ name }) => name === wanted })) as Uint8Array<ArrayBuffer>[],
    );
  }
  const names = [...sizes.keys()].filter((name) => !/[/\\]$/.test(name));
  return gitFoldersAmong(names.map((name) => [join(name), () => inflate(name)]));
}

function parseManifest(bytes: Uint8Array) {
  try {
    return JSON.parse(strFromU8(bytes));
  } catch {
    throw new Error(`This has a damaged ${manifestName}, and cannot be opened.`);
  }
}

type Manifest = Pick<Project, "title" | "settings" | "parked" | "inspected" | "links">;

export function readManifest(bytes: Uint8Array): Manifest {
  const manifest = parseManifest(bytes);
  if (![1, version].includes(manifest?.version)) {
    throw new Error("This was saved by a newer planlens, and cannot be opened here.");
  }
  const text = (value: unknown) => (typeof value === "string" && value) || undefined;
  const list = (value: unknown) => (Array.isArray(value) ? value.map(Object) : []);
  const links = list(manifest.links).map((link): Link => [join(text(link[0]) ?? ""), join(text(link[1]) ?? "")]);
  return {
    title: text(manifest.title),
    settings: readSettings(Object(manifest.settings)),
    parked: list(manifest.parked).map(readSettings),
    inspected: text(manifest.inspected),
    links: links.filter((link) => link.every(Boolean)),
  };
}

const fragmentPrefix = "#zip=";

export function fragmentOf(project: Project): string {
  const base64 = btoa(strFromU8(zip(project), true));
  return fragmentPrefix + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export const isSharedFragment = (fragment: string) => fragment.startsWith(fragmentPrefix);

export function filesOfFragment(fragment: string): Files {
  const base64 = fragment.slice(fragmentPrefix.length).replaceAll("-", "+").replaceAll("_", "/");
  let bytes: Uint8Array;
  try {
    bytes = strToU8(atob(base64), true);
  } catch {
    throw new Error("The link is damaged or cut short, and cannot be opened.");
  }
  return unzip(bytes, "The link");
}
