import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface Props<Name extends string> {
  label: string;
  tabs: { name: Name; title: string; badge?: number }[];
  current: Name;
  onSelect(name: Name): void;
  children: ComponentChildren;
}

export function Tabs<Name extends string>({ label, tabs, current, onSelect, children }: Props<Name>) {
  const id = useId();
  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const at = tabs.findIndex((tab) => tab.name === current);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    const tab = to === undefined ? undefined : tabs.at(to);
    if (!tab) return;
    event.preventDefault();
    onSelect(tab.name);
    event.currentTarget.querySelectorAll("button")[tabs.indexOf(tab)]?.focus();
  }
  return (
    <>
      <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {tabs.map(({ name, title, badge }) => (
          <button
            key={name}
            type="button"
            role="tab"
            id={`${id}-${name}`}
            aria-selected={name === current}
            aria-controls={id}
            tabIndex={name === current ? 0 : -1}
            onClick={() => onSelect(name)}
          >
            {title} {!!badge && <span class="count">{badge.toLocaleString("en")}</span>}
          </button>
        ))}
      </div>
      <div class="panel" role="tabpanel" id={id} aria-labelledby={`${id}-${current}`}>
        {children}
      </div>
    </>
  );
}
