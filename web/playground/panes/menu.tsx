import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";

const menuWidth = 320;

/** A button that opens a list of buttons. The browser closes it on Escape and on a click outside. */
export function Menu({ label, children }: { label: ComponentChildren; children: ComponentChildren }) {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  function place(button: HTMLElement) {
    const { left, bottom } = button.getBoundingClientRect();
    const style = {
      width: `${menuWidth}px`,
      top: `${bottom + 4}px`,
      left: `${Math.min(left, innerWidth - menuWidth - 8)}px`,
    };
    Object.assign(list.current?.style ?? {}, style);
  }
  return (
    <>
      <button type="button" class="button plain" popovertarget={id} onClick={(event) => place(event.currentTarget)}>
        {label}
      </button>
      <div class="menu" id={id} popover="auto" ref={list}>
        {children}
      </div>
    </>
  );
}

export function MenuItem({ onPick, children }: { onPick(): void; children: ComponentChildren }) {
  return (
    <button
      type="button"
      class="item"
      onClick={(event) => {
        event.currentTarget.closest<HTMLElement>("[popover]")?.hidePopover();
        onPick();
      }}
    >
      {children}
    </button>
  );
}
