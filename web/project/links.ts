// A zip stores a symbolic link as a file that holds its target. Repositories share provider and variable files so.
import { strFromU8 } from "fflate";
import type { Files } from "../client/connection.ts";
import { folderOf, join } from "./paths.ts";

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

const mostLinksInAChain = 8;

/** Puts what each link names in its place. One that leads nowhere, out of the zip or round in a circle is left out. */
export function followLinks(entries: Files, links: string[], count: (size: number) => void): Files {
  const files = new Map(entries);
  const linksTo = new Map<string, string[]>();
  for (const link of links) {
    const written = strFromU8(entries.get(link) ?? new Uint8Array());
    // Below a stand-in for the top, a path that climbs out of it loses its start.
    const [top, ...parts] = join("\0", folderOf(link), written).split("/");
    const target = parts.join("/");
    const isInside = top === "\0" && !written.startsWith("/");
    if (isInside && !link.startsWith(`${target}/`)) linksTo.set(target, [...(linksTo.get(target) ?? []), link]);
    files.delete(link);
  }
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
