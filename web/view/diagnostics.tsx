import type { Diagnostic, Fix, Snippet } from "../client/model.ts";
import { Paged, PlaceLink } from "./text.tsx";

export const fixLabel = ({ replacement }: Fix) =>
  replacement.trim() === "" || replacement.length > 40 || replacement.includes("\n")
    ? "Apply the fix"
    : `Change to ${replacement.trim()}`;

export const sentenceOf = ({ summary, detail }: Diagnostic) => `${summary}. ${detail}`;

export function Diagnostics({ diagnostics, onFix }: { diagnostics: Diagnostic[]; onFix?(fix: Fix): void }) {
  return (
    <ul class="diagnostics">
      <Paged
        items={diagnostics}
        draw={({ severity, summary, detail, range, snippet, fix, within }) => (
          <li class="diagnostic" data-tone={severity === "error" ? "delete" : "update"}>
            <p class="title">
              <span>
                <span class="severity">{severity === "error" ? "Error" : "Warning"}:</span> {summary}
              </span>
              <PlaceLink place={range && { file: range.filename, ...range.start }} />
            </p>
            {snippet && <Excerpt snippet={snippet} />}
            <p class="explanation">{detail}</p>
            {fix && onFix && (
              <button type="button" class="button" onClick={() => onFix(fix)}>
                {fixLabel(fix)}
              </button>
            )}
            {within && <Diagnostics diagnostics={within} onFix={onFix} />}
          </li>
        )}
      />
    </ul>
  );
}

function Excerpt({ snippet }: { snippet: Snippet }) {
  const { highlight_start_offset: start, highlight_end_offset: end } = snippet;
  const bytes = new TextEncoder().encode(snippet.code);
  const part = (from: number, to?: number) => new TextDecoder().decode(bytes.subarray(from, to));
  return (
    <div class="excerpt">
      <div class="line">
        <span class="number">{snippet.start_line}</span>
        <span class="code">
          {part(0, start)}
          <mark>{part(start, end)}</mark>
          {part(end)}
        </span>
      </div>
      {snippet.values?.map(({ traversal, statement }) => (
        <p class="quiet">
          <span class="code">{traversal}</span> {statement}
        </p>
      ))}
    </div>
  );
}
