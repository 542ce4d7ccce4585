import { acceptCompletion } from "@codemirror/autocomplete";
import { searchKeymap } from "@codemirror/search";
import { EditorState, Transaction } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { mount, showPlace, showText, stateOf } from "../editor/basics.ts";
import { isHCL } from "../editor/languages.ts";
import { showDiagnostics } from "../editor/markers.ts";
import { assistance, format } from "./assistance.ts";
import { fromOtherTabs } from "./keeper.ts";
import { attempt } from "./notices.ts";
import { latest } from "./planner.ts";
import { pathOf, position, project, writeFile } from "./store.ts";

/** Each file keeps its undo history and its cursor while another is shown. */
const putAside = new Map<string, EditorState>();

function newState(path: string, text: string): EditorState {
  const formatKey = { key: "Shift-Alt-f", run: () => Boolean(attempt(() => format(path))) };
  return stateOf(path, text, [
    // Files are dropped on the page, which opens them.
    EditorView.domEventHandlers({ drop: (event) => event.dataTransfer?.types.includes("Files") }),
    // Undoing takes back this tab's own edits.
    EditorState.transactionExtender.of((transaction) => {
      const bytes = project.peek().files.get(path);
      const isTheirs = transaction.isUserEvent("sync") && bytes && fromOtherTabs.has(bytes);
      return isTheirs ? { annotations: Transaction.addToHistory.of(false) } : null;
    }),
    keymap.of([...searchKeymap, { key: "Tab", run: acceptCompletion }]),
    isHCL(path) ? [assistance(path), keymap.of([formatKey]), placeholder("Type or paste a configuration.")] : [],
  ]);
}

/** Edits one file. Give it a key that changes with the file. */
export function Editor({ path, text }: { path: string; text: string }) {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);

  useLayoutEffect(() => {
    const key = `${project.peek().id} ${path}`;
    const view = mount(parent.current, putAside.get(key) ?? newState(path, text), (bytes) => writeFile(path, bytes));
    editor.current = view;
    return () => {
      putAside.set(key, view.state);
      view.destroy();
    };
  }, [path]);

  useLayoutEffect(() => {
    if (editor.current) showText(editor.current, text, () => newState(path, text));
  }, [path, text]);

  const answer = latest.value;
  useLayoutEffect(() => {
    const view = editor.current;
    // Offsets hold only for the text that was planned. Until the next answer, the old markers move with the edits.
    if (!view || answer?.of.files.get(path) !== project.peek().files.get(path)) return;
    showDiagnostics(view, answer?.outcome.diagnostics ?? [], (filename) => pathOf(filename) === path);
  }, [path, answer]);

  const wanted = position.value;
  useLayoutEffect(() => {
    if (editor.current && wanted.line) showPlace(editor.current, wanted.line, wanted.column);
  }, [wanted]);

  return <div class="editor" ref={parent} />;
}
