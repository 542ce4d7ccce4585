import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Line, Place, Text } from "../client/model.ts";
import { count, symbols } from "./actions.tsx";
import { useHost } from "./source.ts";

export function Spans({ text = [] }: { text?: Text }) {
  return <>{text.map((span) => (span.role ? <span data-role={span.role}>{span.text}</span> : span.text))}</>;
}

export function PlaceLink({ place }: { place?: Place }) {
  const { openPlace } = useHost();
  if (!place) return null;
  const label = `${place.file}:${place.line}`;
  if (!openPlace) return <span class="place">{label}</span>;
  return (
    <button type="button" class="place link" onClick={() => openPlace(place)}>
      {label}
    </button>
  );
}

interface ListProps<T> {
  items: T[];
  draw(item: T): ComponentChildren;
}

const pageSize = 400;

/** Draws a long list a page at a time. */
export function Paged<T>({ items, draw }: ListProps<T>) {
  const [shown, setShown] = useState(pageSize);
  return (
    <>
      {items.slice(0, shown).map(draw)}
      {items.length > shown && (
        <button type="button" class="unfold" onClick={() => setShown(shown * 4)}>
          Show more ({(items.length - shown).toLocaleString("en")} left)
        </button>
      )}
    </>
  );
}

export function Folded<T>(props: ListProps<T> & { noun: string }) {
  const [isOpen, setOpen] = useState(false);
  if (props.items.length === 0) return null;
  return (
    <>
      <button type="button" class="unfold" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {isOpen ? "Hide" : "Show"} {count(props.items.length, `unchanged ${props.noun}`)}
      </button>
      {isOpen && <Paged items={props.items} draw={props.draw} />}
    </>
  );
}

/** Folds each run of unchanged items where it stands. */
export function Runs<T extends { folded?: boolean }>({ items, noun, draw }: ListProps<T> & { noun: string }) {
  const runs: (T | T[])[] = [];
  for (const item of items) {
    const last = runs.at(-1);
    if (item.folded && Array.isArray(last)) last.push(item);
    else runs.push(item.folded ? [item] : item);
  }
  return (
    <Paged
      items={runs}
      draw={(run) => (Array.isArray(run) ? <Folded items={run} noun={noun} draw={draw} /> : draw(run))}
    />
  );
}

function drawLine(line: Line) {
  const Tag = line.action === "create" ? "ins" : line.action === "delete" ? "del" : "span";
  return (
    <div class="line" data-tone={line.action}>
      <span class="number">{line.new ?? line.old}</span>
      <span class="sign">{line.action === "no-op" ? "" : symbols[line.action]}</span>
      <Tag class="code">
        <Spans text={line.text} />
      </Tag>
    </div>
  );
}

export function Lines({ lines = [] }: { lines?: Line[] }) {
  return (
    <div class="lines">
      <Runs items={lines} noun="line" draw={drawLine} />
    </div>
  );
}
