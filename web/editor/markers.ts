import { type Diagnostic as Marker, setDiagnostics } from "@codemirror/lint";
import type { EditorView } from "@codemirror/view";
import type { Diagnostic } from "../client/model.ts";
import { fixLabel, sentenceOf } from "../view/diagnostics.tsx";
import { bytesOf, positionAt } from "./text.ts";

/** The diagnostics must be about the text that the editor now holds. */
export function showDiagnostics(
  view: EditorView,
  diagnostics: Diagnostic[],
  isThisFile: (filename: string) => boolean,
): void {
  const { state } = view;
  const { doc } = state;
  const bytes = bytesOf(state);
  const at = (offset: number) => positionAt(state, bytes, offset);
  const all = diagnostics.flatMap((diagnostic) => [diagnostic, ...(diagnostic.within ?? [])]);
  const markers = all.flatMap((diagnostic): Marker[] => {
    const { severity, range, fix } = diagnostic;
    if (!range || !isThisFile(range.filename)) return [];
    const fixes = fix?.range.filename === range.filename ? [fix] : [];
    return [
      {
        from: at(range.start.byte),
        to: Math.max(at(range.start.byte), at(range.end.byte)),
        severity: severity === "error" ? "error" : "warning",
        message: sentenceOf(diagnostic),
        actions: fixes.map((fix) => ({
          name: fixLabel(fix),
          apply() {
            const changes = { from: at(fix.range.start.byte), to: at(fix.range.end.byte), insert: fix.replacement };
            if (view.state.doc === doc) view.dispatch({ changes });
          },
        })),
      },
    ];
  });
  view.dispatch(setDiagnostics(state, markers));
}
