// Whether a browser may store a file unasked. That is known of a content, so no new name or copy gets round it.
import { decode } from "./bytes.ts";
import { isStateOrPlan, type Project } from "./project.ts";

/** Content is public if it is no secret of this user's, whatever it holds: an example's state, or what came in a link. */
export type Privacy = "ordinary" | "private" | "public";

/** Content that is absent has yet to be seen by the engine, and is not stored until it has been. */
const known = new WeakMap<Uint8Array, Privacy>();

const noKinds = { kinds: new Map() };

export function privacyOf(path: string, bytes: Uint8Array): Privacy | undefined {
  const privacy = known.get(bytes);
  return privacy !== "public" && isStateOrPlan(noKinds, path) ? "private" : privacy;
}

export const isStorable = (privacy?: Privacy) => privacy === "ordinary" || privacy === "public";

/** Public content stays so, and private content never becomes ordinary. */
export function markPrivacy(bytes: Uint8Array, privacy?: Privacy): void {
  const was = known.get(bytes);
  if (privacy && was !== "public" && !(was === "private" && privacy === "ordinary")) known.set(bytes, privacy);
}

export function markPublic({ files }: Project): void {
  for (const bytes of files.values()) markPrivacy(bytes, "public");
}

export const privateFilesOf = ({ files }: Project) =>
  [...files].filter(([path, bytes]) => privacyOf(path, bytes) === "private").map(([path]) => path);

/**
 * Lets an edit be stored at once, though the engine may be busy or yet to arrive. States and plans are JSON or binary,
 * so inserting text that has no JSON member, as each key does, brings none in.
 */
export function markEdit(path: string, before: Uint8Array | undefined, after: Uint8Array): void {
  const privacy = before ? privacyOf(path, before) : "ordinary";
  const inserted = decode(insertedInto(before ?? new Uint8Array(), after));
  if (isStorable(privacy) && inserted?.includes('":') === false) markPrivacy(after, privacy);
}

/** Gives whole characters. */
function insertedInto(before: Uint8Array, after: Uint8Array): Uint8Array {
  const shared = Math.min(before.length, after.length);
  let [start, tail] = [0, 0];
  while (start < shared && before[start] === after[start]) start++;
  while (tail < shared - start && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  const isWithinCharacter = (at: number) => (after[at] ?? 0) >> 6 === 0b10;
  let end = after.length - tail;
  while (start > 0 && isWithinCharacter(start)) start--;
  while (isWithinCharacter(end)) end++;
  return after.subarray(start, end);
}
