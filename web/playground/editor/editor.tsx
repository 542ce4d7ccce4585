import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { attempt } from "../notices.ts";
import { latest } from "../planner.ts";
import { position, project, writeFile } from "../store.ts";
import { assistance, format, markersOf } from "./assistance.ts";
import { highlighting, isHCL, languageOf } from "./languages.ts";
import { bytesOf, changeTo, lineEndingOf } from "./text.ts";

/** Each file keeps its undo history and its cursor while another is shown. */
const putAside = new Map<string, EditorState>();

function newState(path: string, text: string): EditorState {
  const formatKey = { key: "Shift-Alt-f", run: () => Boolean(attempt(() => format(path))) };
  return EditorState.create({
    doc: text,
    extensions: [
      EditorState.lineSeparator.of(lineEndingOf(text)),
      EditorView.clipboardInputFilter.of((pasted, state) => pasted.replace(/\r?\n/g, state.lineBreak)),
      EditorView.contentAttributes.of({ "aria-label": `Contents of ${path}`, tabindex: "0" }),
      // Files are dropped on the page, which opens them.
      EditorView.domEventHandlers({ drop: (event) => event.dataTransfer?.types.includes("Files") }),
      lineNumbers(),
      history(),
      drawSelection(),
      highlightSpecialChars(),
      highlightActiveLine(),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      languageOf(path),
      highlighting,
      isHCL(path) ? [assistance(path), keymap.of([formatKey]), placeholder("Type or paste a configuration.")] : [],
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap, ...lintKeymap]),
      keymap.of([{ key: "Tab", run: acceptCompletion }, indentWithTab]),
    ],
  });
}

/** Edits one file. Give it a key that changes with the file. */
export function Editor({ path, text }: { path: string; text: string }) {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);

  useLayoutEffect(() => {
    const key = `${project.peek().id} ${path}`;
    const view = new EditorView({
      parent: parent.current ?? undefined,
      state: putAside.get(key) ?? newState(path, text),
      dispatchTransactions(transactions) {
        view.update(transactions);
        if (transactions.some((one) => one.docChanged && !one.isUserEvent("sync")))
          writeFile(path, bytesOf(view.state));
      },
    });
    editor.current = view;
    return () => {
      putAside.set(key, view.state);
      view.destroy();
    };
  }, [path]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || view.state.sliceDoc() === text) return;
    if (view.state.lineBreak !== lineEndingOf(text)) view.setState(newState(path, text));
    else view.dispatch({ changes: changeTo(view.state, text), userEvent: "sync" });
  }, [path, text]);

  const answer = latest.value;
  useLayoutEffect(() => {
    const view = editor.current;
    // Offsets hold only for the text that was planned. Until the next answer, the old markers move with the edits.
    if (!view || answer?.of.files.get(path) !== project.peek().files.get(path)) return;
    view.dispatch(setDiagnostics(view.state, markersOf(answer?.outcome.diagnostics ?? [], path, view.state)));
  }, [path, answer]);

  const wanted = position.value;
  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !wanted.line) return;
    const line = view.state.doc.line(Math.min(wanted.line, view.state.doc.lines));
    const anchor = Math.min(line.from + (wanted.column ?? 1) - 1, line.to);
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    view.focus();
  }, [wanted]);

  return <div class="editor" ref={parent} />;
}
