import type { Fix } from "../client/model.ts";
import { count } from "../view/actions.tsx";
import { Diagnostics } from "../view/diagnostics.tsx";
import { PlanView, type ViewName } from "../view/plan-view.tsx";
import type { Model } from "./model.ts";
import { download } from "./shared-engine.ts";

/** Says what the reader is waiting for. */
export function Waiting() {
  if (download.value === undefined) return <>Planning…</>;
  return (
    <label class="download">
      <progress value={download.value} /> Loading the engine…
    </label>
  );
}

export function Result({ model, view, onFix }: { model: Model; view?: ViewName; onFix?(fix: Fix): void }) {
  const { diagnostics = [], isGood } = model.latest.value ?? {};
  const source = model.lastGood.value;
  const isOutdated = model.isOutdated.value;
  if (isGood === undefined) {
    return (
      <p class="empty panel">
        <Waiting />
      </p>
    );
  }
  const list = <Diagnostics diagnostics={diagnostics} onFix={onFix} />;
  return (
    <div class={isOutdated ? "panel result stale" : "panel result"} aria-busy={isOutdated}>
      {!isGood && (
        <div class="problems" role="alert">
          {list}
        </div>
      )}
      {isGood && diagnostics.length > 0 && (
        <details class="problems">
          <summary>{count(diagnostics.length, "warning")}</summary>
          {list}
        </details>
      )}
      {source && (
        <div class={isGood ? "panel" : "panel stale"}>
          <PlanView key={view} source={source} initialView={view} isCompact />
        </div>
      )}
    </div>
  );
}
