import { useContext, useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { GraphNode } from "../client/model.ts";
import { count, labelOf, Mark } from "./actions.tsx";
import { Awaited } from "./detail.tsx";
import { type Box, fold } from "./graph-folding.ts";
import { type Layout, layOut } from "./graph-layout.ts";
import { matcher } from "./grouping.ts";
import { Search } from "./search.tsx";
import { type PlanSource, RevealContext, useAnswer } from "./source.ts";

/** More would take seconds to lay out, and could not be read. */
const mostBoxesDrawn = 250;

export function Graph({ source }: { source: PlanSource }) {
  const answer = useAnswer(() => source.graph(), [source]);
  return <Awaited answer={answer} draw={(graph) => <FoldingGraph nodes={graph.nodes ?? []} />} />;
}

function FoldingGraph({ nodes }: { nodes: GraphNode[] }) {
  const reveal = useContext(RevealContext);
  const [choices, setChoices] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [query, setQuery] = useState("");
  const [changesOnly, setChangesOnly] = useState(false);
  const [zoom, setZoom] = useState<number>();
  const choose = (name: string, isOpen: boolean) => setChoices(new Map(choices).set(name, isOpen));

  const { boxes, open } = useMemo(() => {
    const matches = matcher(query);
    return fold(nodes, (node) => matches(node.address) && !(changesOnly && node.action === "no-op"), choices);
  }, [nodes, query, changesOnly, choices]);
  const layout = useMemo(() => (boxes.length > 0 && boxes.length <= mostBoxesDrawn ? layOut(boxes) : null), [boxes]);

  return (
    <>
      <div class="toolbar">
        <Search query={query} onQuery={setQuery} />
        <label class="check">
          <input type="checkbox" checked={changesOnly} onChange={() => setChangesOnly(!changesOnly)} /> Changes only
        </label>
        <select
          class="field"
          aria-label="Zoom"
          onChange={(event) => setZoom(Number(event.currentTarget.value) || undefined)}
        >
          <option value="">Fit</option>
          {[0.25, 0.5, 0.75, 1].map((factor) => (
            <option value={factor}>{factor * 100}%</option>
          ))}
        </select>
        {open.length > 0 && (
          <fieldset class="chips" aria-label="Open folds">
            {open.map((name) => (
              <button key={name} type="button" class="chip" onClick={() => choose(name, false)}>
                Fold <span class="code">{name}</span>
              </button>
            ))}
          </fieldset>
        )}
      </div>
      {layout ? (
        <Drawing layout={layout} zoom={zoom} onPick={(box) => (box.isFold ? choose(box.id, true) : reveal(box.id))} />
      ) : (
        <p class="empty">
          {boxes.length === 0
            ? "There is no block to draw."
            : `${count(boxes.length, "block")} are too many to draw. Search, or fold some.`}
        </p>
      )}
    </>
  );
}

/** Fitting never makes text too small to read; the drawing scrolls instead. */
const leastFittedZoom = 0.7;

function Drawing({ layout, zoom, onPick }: { layout: Layout; zoom?: number; onPick(box: Box): void }) {
  const scroller = useRef<HTMLDivElement>(null);
  const [fitted, setFitted] = useState(1);
  useLayoutEffect(() => {
    const room = scroller.current?.clientWidth ?? 0;
    setFitted(Math.max(leastFittedZoom, Math.min(1, room / layout.width)));
  }, [layout]);
  const arrowhead = useId();

  return (
    <div class="scroller graph" ref={scroller}>
      <div class="drawing" style={{ width: `${layout.width}px`, height: `${layout.height}px`, zoom: zoom ?? fitted }}>
        <svg width={layout.width} height={layout.height} aria-hidden="true">
          <marker id={arrowhead} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
            <path d="M0 0L8 4L0 8z" />
          </marker>
          {layout.arrows.map((path) => (
            <path class="arrow" d={path} marker-end={`url(#${arrowhead})`} />
          ))}
        </svg>
        {layout.boxes.map(({ box, left, top, width, height }) => (
          <button
            key={box.id}
            type="button"
            class={box.isFold ? "box fold" : "box"}
            data-tone={box.action}
            title={[box.id, ...[...box.needs].map((id) => `needs ${id}`)].join("\n")}
            style={{ left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` }}
            onClick={() => onPick(box)}
          >
            <Mark tone={box.action} />
            <span class="words">
              <span class="address">{box.label}</span>
              <span class="phrase">{captionOf(box)}</span>
            </span>
          </button>
        ))}
      </div>
    </div>
  );
}

function captionOf({ label, action, instances, isFold, module }: Box): string {
  const isRead = action === "no-op" && label.startsWith("data.");
  const size = isFold ? `${count(instances, "object")}, folded` : instances > 1 && `×${instances}`;
  return [isRead ? "data source" : labelOf(action), size, module].filter(Boolean).join(" · ");
}
