import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { lineEndingOf } from "../editor/text.ts";

/** A file that is being edited, and where the caret is to go. */
export interface Position {
  path: string;
  line?: number;
  column?: number;
}

/** What the editor takes over from the text area. */
export interface Handover {
  anchor: number;
  head: number;
  hasFocus: boolean;
}

export function handoverOf(area: HTMLTextAreaElement | null): Handover | undefined {
  if (!area) return undefined;
  const { selectionStart: start, selectionEnd: end } = area;
  const [anchor, head] = area.selectionDirection === "backward" ? [end, start] : [start, end];
  return { anchor, head, hasFocus: (area.getRootNode() as ShadowRoot).activeElement === area };
}

interface Props {
  area: RefObject<HTMLTextAreaElement | null>;
  position: Position;
  text: string;
  onEdit(bytes: Uint8Array): void;
  /** The reader has put the caret in the text, or has typed. */
  onEnter(): void;
}

/** Takes the reader's keys until the editor has loaded, and for good if it cannot. */
export function PlainEditor({ area, position, text, onEdit, onEnter }: Props) {
  useLayoutEffect(() => {
    const { line, column = 1 } = position;
    if (!area.current || !line) return;
    const lines = area.current.value.split("\n").slice(0, line);
    const offset = lines.with(-1, lines.at(-1)?.slice(0, column - 1) ?? "").join("\n").length;
    area.current.setSelectionRange(offset, offset);
    area.current.focus({ preventScroll: true });
  }, [position]);

  return (
    <textarea
      ref={area}
      class="code scroller"
      aria-label={`Contents of ${position.path}`}
      wrap="off"
      spellcheck={false}
      autocapitalize="off"
      // A text area has only one kind of line ending.
      value={text.replace(/\r\n?/g, "\n")}
      onClick={({ currentTarget }) => currentTarget.selectionStart === currentTarget.selectionEnd && onEnter()}
      onInput={({ currentTarget }) => {
        onEdit(new TextEncoder().encode(currentTarget.value.replaceAll("\n", lineEndingOf(text))));
        onEnter();
      }}
    />
  );
}
