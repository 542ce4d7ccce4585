import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import type { ComponentChildren } from "preact";
import { useCallback, useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Item {
  key: string;
  draw(): ComponentChildren;
}

/** Up to here every item is in the document, where the browser's own search and printing find it. */
const mostDrawnWhole = 200;

/** A scrolling list that stays quick at any length. */
export function LongList({ items }: { items: Item[] }) {
  if (items.length > mostDrawnWhole) return <Windowed items={items} />;
  return (
    <div class="scroller">
      {items.map((item) => (
        <div key={item.key}>{item.draw()}</div>
      ))}
    </div>
  );
}

function Windowed({ items }: { items: Item[] }) {
  const scroller = useRef<HTMLDivElement>(null);
  const [, redraw] = useState({});
  const options = {
    count: items.length,
    getItemKey: useCallback((index: number) => items[index]?.key ?? index, [items]),
    getScrollElement: () => scroller.current,
    estimateSize: () => 35,
    overscan: 12,
    onChange: () => redraw({}),
    scrollToFn: elementScroll,
    observeElementRect,
    observeElementOffset,
  };
  const [virtualizer] = useState(() => new Virtualizer<HTMLDivElement, HTMLDivElement>(options));
  virtualizer.setOptions(options);
  useLayoutEffect(() => virtualizer._didMount(), [virtualizer]);
  useLayoutEffect(() => virtualizer._willUpdate());

  const visible = virtualizer.getVirtualItems();
  return (
    <div class="scroller" ref={scroller}>
      <div style={{ height: `${virtualizer.getTotalSize()}px` }}>
        <div style={{ transform: `translateY(${visible[0]?.start ?? 0}px)` }}>
          {visible.map(({ key, index }) => (
            <div key={key} data-index={index} ref={virtualizer.measureElement}>
              {items[index]?.draw()}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
