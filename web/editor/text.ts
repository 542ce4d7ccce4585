// The engine counts bytes. The editor counts UTF-16 units, and one for each line break.
import type { EditorState } from "@codemirror/state";

export const bytesOf = (state: EditorState) => new TextEncoder().encode(state.sliceDoc());

export const offsetAt = (state: EditorState, position: number) =>
  new TextEncoder().encode(state.sliceDoc(0, position)).length;

export function positionAt(state: EditorState, bytes: Uint8Array, offset: number): number {
  const before = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(0, offset));
  return Math.min(state.toText(before).length, state.doc.length);
}

/** Line endings reach planned values, so each stays as it is. In a file of mixed ones, the CRs are shown. */
export const lineEndingOf = (text: string) => (text.includes("\r\n") && !/(^|[^\r])\n/.test(text) ? "\r\n" : "\n");

/** The one change that turns the editor's text into another, which leaves the cursor and the rest in place. */
export function changeTo(state: EditorState, text: string) {
  const next = state.toText(text);
  const [before, after] = [state.doc.toString(), next.toString()];
  const shared = Math.min(before.length, after.length);
  let start = 0;
  while (start < shared && before[start] === after[start]) start++;
  let end = 0;
  while (end < shared - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { from: start, to: before.length - end, insert: next.slice(start, after.length - end) };
}
