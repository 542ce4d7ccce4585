// Turns dropped folders and zips into the one folder that a project is.
import type { Files } from "../client/connection.ts";
import { isZip, unzipWithLinks } from "./archive.ts";
import type { Folder } from "./base.ts";
import { unwrap } from "./intake.ts";
import { type Link, linksWithin } from "./links.ts";
import { join } from "./paths.ts";

export const nameOfZip = (name: string) => name.replace(/\.zip$/i, "");

/** A zip of another ending, such as a jar, is a file like any other. */
export const isNamedAsZip = (name: string, bytes: Uint8Array) =>
  nameOfZip(name) !== name || (!name.includes(".") && isZip(bytes));

export function refuseOtherArchives(names: string[]): void {
  const name = names.find((name) => /\.(tar|t[gx]z|tbz2?|gz|bz2|xz|zst|7z|rar)$/i.test(name));
  if (name)
    throw new Error(`${name} is not a zip, and this page opens no other archive. Unpack it, and drop the folder.`);
}

export function unpack(name: string, bytes: Uint8Array): Folder {
  const unzipped = bytes.length > 0 && unzipWithLinks(bytes, name);
  if (!unzipped || unzipped.files.size === 0) throw new Error(`${name} is empty, so there is nothing to open.`);
  return { name: nameOfZip(name), ...unzipped };
}

/** Gives the one folder that holds everything, if there is one. */
export function unwrapped(wrapped: Folder): Required<Folder> {
  const { folder, files } = unwrap(wrapped.files);
  return { name: folder ?? wrapped.name, files, links: linksWithin(wrapped.links ?? [], folder) };
}

export function foldersOf(files: Files): Folder[] {
  const names = new Set([...files.keys()].map((path) => path.slice(0, path.indexOf("/"))));
  const within = (name: string) => new Map([...files].filter(([path]) => path.startsWith(`${name}/`)));
  return [...names].map((name) => ({ name, files: unwrap(within(name)).files }));
}

export function joinFolders(folders: Folder[]): Folder {
  const files = folders.flatMap(({ name, files }) =>
    [...files].map(([path, bytes]) => [join(name, path), bytes] as const),
  );
  const links = folders.flatMap(({ name, links = [] }) =>
    links.map(([path, to]): Link => [join(name, path), join(name, to)]),
  );
  return { name: "playground", files: new Map(files), links };
}
