// The editor that the playground and the embed share.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { highlighting, languageOf } from "./languages.ts";
import { bytesOf, changeTo, lineEndingOf } from "./text.ts";

export function stateOf(path: string, text: string, extensions: Extension = []): EditorState {
  return EditorState.create({
    doc: text,
    extensions: [
      extensions,
      EditorState.lineSeparator.of(lineEndingOf(text)),
      EditorView.clipboardInputFilter.of((pasted, state) => pasted.replace(/\r?\n/g, state.lineBreak)),
      EditorView.contentAttributes.of({ "aria-label": `Contents of ${path}`, tabindex: "0" }),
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
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...lintKeymap, indentWithTab]),
    ],
  });
}

/** Tells of the user's edits, and not of those made by showText. */
export function mount(parent: HTMLElement | null, state: EditorState, onEdit: (bytes: Uint8Array) => void): EditorView {
  return new EditorView({
    parent: parent ?? undefined,
    state,
    dispatchTransactions(transactions, view) {
      view.update(transactions);
      if (transactions.some((one) => one.docChanged && !one.isUserEvent("sync"))) onEdit(bytesOf(view.state));
    },
  });
}

/** Follows a change that was made outside the editor. It can be undone, unless the line endings changed. */
export function showText(view: EditorView, text: string, freshState: () => EditorState): void {
  if (view.state.sliceDoc() === text) return;
  if (view.state.lineBreak !== lineEndingOf(text)) view.setState(freshState());
  else view.dispatch({ changes: changeTo(view.state, text), userEvent: "sync" });
}

export function showPlace(view: EditorView, lineNumber: number, column = 1): void {
  const line = view.state.doc.line(Math.min(lineNumber, view.state.doc.lines));
  const anchor = Math.min(line.from + column - 1, line.to);
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "nearest", yMargin: 60 }) });
  view.focus();
}
