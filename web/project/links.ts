// A zip stores a symbolic link as a file that holds its target. Repositories share provider and variable files so.
import { strFromU8 } from "fflate";
import type { Files } from "../client/connection.ts";
import { changedPaths, isSame } from "./bytes.ts";
import { folderOf, join, relative } from "./paths.ts";

/** Says of each entry, in the order of the zip's directory, whether it is a link. fflate does not give modes. */
export function linkFlags(zip: Uint8Array): boolean[] {
  const [endSignature, entrySignature, unix, linkType] = [0x06054b50, 0x02014b50, 3, 0o12];
  const view = new DataView(zip.buffer, zip.byteOffset, zip.length);
  const short = (at: number) => view.getUint16(at, true);
  const long = (at: number) => view.getUint32(at, true);
  let end = zip.length - 22;
  while (long(end) !== endSignature) end -= 1;
  const flags: boolean[] = [];
  for (let at = long(end + 16); at < end && long(at) === entrySignature; ) {
    flags.push(view.getUint8(at + 5) === unix && short(at + 40) >> 12 === linkType);
    at += 46 + short(at + 28) + short(at + 30) + short(at + 32);
  }
  return flags;
}

/** Both are paths from the top, of a file or of a folder. */
export type Link = [path: string, target: string];

const mostLinksInAChain = 8;

/** Reads the links at some paths. One that leads out of the zip, or to a folder around it, is left out. */
export function readLinks(entries: Files, paths: string[]): Link[] {
  return paths.flatMap((link): Link[] => {
    const written = strFromU8(entries.get(link) ?? new Uint8Array());
    // Below a stand-in for the top, a path that climbs out of it loses its start.
    const [top, ...parts] = join("\0", folderOf(link), written).split("/");
    const target = parts.join("/");
    return top === "\0" && !written.startsWith("/") && !link.startsWith(`${target}/`) ? [[link, target]] : [];
  });
}

/** Puts what each link names in its place. One that leads nowhere or round in a circle gives nothing. */
export function followLinks(entries: Files, links: Link[], count: (size: number) => void): Files {
  const files = new Map(entries);
  const linksTo = new Map<string, string[]>();
  for (const [link, target] of links) linksTo.set(target, [...(linksTo.get(target) ?? []), link]);
  for (let round = 0, known = -1; round < mostLinksInAChain && known < files.size; round += 1) {
    known = files.size;
    for (const [path, bytes] of [...files]) {
      for (let target = path; target !== ""; target = folderOf(target)) {
        for (const link of linksTo.get(target) ?? []) {
          const linked = link + path.slice(target.length);
          if (!files.has(linked)) count(bytes.length);
          files.set(linked, bytes);
        }
      }
    }
  }
  return files;
}

/** Gives the links as they are seen from a folder around them all. */
export const linksWithin = (links: Link[], folder = ""): Link[] =>
  links.map(([link, target]) => [relative(folder, link), relative(folder, target)]);

/** Folders that link to each other give a file any number of paths. */
const mostPathsOfAFile = 1000;

/**
 * Makes each edit at every other path of the same file, as a disk does. Deleting a link leaves its target. A copy that
 * had come to differ is a file of its own.
 */
export function withEditsLinked(before: Files, after: Files, links: Link[]): Files {
  if (links.length === 0 || before === after) return after;
  const files = new Map(after);
  for (const edited of changedPaths(before, after)) {
    const [was, is] = [before.get(edited), after.get(edited)];
    const paths = new Set([edited]);
    for (const path of paths) {
      const follow = (from: string, to: string) => {
        const other = `${path}/`.startsWith(`${from}/`) && to + path.slice(from.length);
        if (other && paths.size < mostPathsOfAFile && isSame(before.get(other), was)) paths.add(other);
      };
      for (const [link, target] of links) {
        follow(target, link);
        if (path !== link || (was && is)) follow(link, target);
      }
    }
    for (const path of paths) {
      if (after.get(path) !== before.get(path)) continue;
      if (is) files.set(path, is);
      else files.delete(path);
    }
  }
  return files;
}
