import type { Files } from "../client/connection.ts";

/** Gives nothing for a file that is not UTF-8 text. A byte order mark stays. */
export function decode(bytes: Uint8Array): string | undefined {
  try {
    return bytes.includes(0) ? undefined : new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

export function splice(bytes: Uint8Array, start: number, end: number, text: string): Uint8Array {
  const inserted = new TextEncoder().encode(text);
  const result = new Uint8Array(bytes.length - (end - start) + inserted.length);
  result.set(bytes.subarray(0, start));
  result.set(inserted, start);
  result.set(bytes.subarray(end), start + inserted.length);
  return result;
}

export const isSame = (a?: Uint8Array, b?: Uint8Array) =>
  a === b || (a !== undefined && a.length === b?.length && a.every((byte, at) => byte === b[at]));

/** The files that were added, replaced or removed. */
export const changedPaths = (before: Files, after: Files) => [
  ...[...after.keys()].filter((path) => before.get(path) !== after.get(path)),
  ...[...before.keys()].filter((path) => !after.has(path)),
];
