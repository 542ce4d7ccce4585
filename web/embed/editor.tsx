import { EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Diagnostic } from "../client/model.ts";
import { mount, showPlace, showText, stateOf } from "../editor/basics.ts";
import { showDiagnostics } from "../editor/markers.ts";
import type { Handover, Position } from "./plain-editor.tsx";

interface Props {
  position: Position;
  /** Is given only as the editor takes the place of the text area. */
  handover?: Handover;
  text: string;
  /** Absent while the text has yet to be planned. */
  diagnostics?: Diagnostic[];
  isThisFile(filename: string): boolean;
  onEdit(bytes: Uint8Array): void;
}

/** Left to itself, Chromium gives typed-over text a style attribute, which a strict policy reports. */
const typingOver = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

/** Edits one file. Give it a key that changes with the file. */
export function Editor({ position, handover, text, diagnostics, isThisFile, onEdit }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const freshState = () => stateOf(position.path, text, typingOver);

  useLayoutEffect(() => {
    const view = mount(parent.current, freshState(), onEdit);
    editor.current = view;
    if (handover) {
      const within = (offset: number) => Math.min(offset, view.state.doc.length);
      view.dispatch({
        selection: { anchor: within(handover.anchor), head: within(handover.head) },
        scrollIntoView: true,
      });
      if (handover.hasFocus) view.focus();
    }
    return () => view.destroy();
  }, []);
  useLayoutEffect(() => {
    if (editor.current) showText(editor.current, text, freshState);
  }, [text]);
  useLayoutEffect(() => {
    if (editor.current && diagnostics) showDiagnostics(editor.current, diagnostics, isThisFile);
  }, [diagnostics]);
  useLayoutEffect(() => {
    // The reader may have typed on since the text area had its caret put there.
    const isHandedOver = handover?.hasFocus;
    if (editor.current && position.line && !isHandedOver) showPlace(editor.current, position.line, position.column);
  }, [position]);

  return <div class="editor" ref={parent} />;
}
