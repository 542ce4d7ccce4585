import { engineUrl } from "bundled-engine";
import { render } from "preact";
import { keepFocusWithin } from "../view/focus.ts";
import styles from "./embed.css?inline";
import { Embed } from "./embed.tsx";
import { themeAround, watchTheme } from "./host-theme.ts";
import { Model } from "./model.ts";
import { placesOf } from "./places.ts";

/** The element and what its loader put in it. */
export interface Parts {
  host: HTMLElement;
  slot: HTMLSlotElement;
  frame: HTMLElement;
  isBundled: boolean;
}

/** An embed keeps its edits while it is out of the document. */
export interface Running {
  resume(): void;
  update(): void;
  pause(): void;
}

const sheet = new CSSStyleSheet();
sheet.replaceSync(styles);

/** A site sees each key as pressed on the element, which is no text field, and so would run its own hotkeys. */
function keepKeys({ host, frame }: Parts): void {
  const isTyping = () => host.shadowRoot?.activeElement?.matches("input, textarea, [contenteditable]") === true;
  for (const type of ["keydown", "keypress", "keyup"] as const) {
    frame.addEventListener(type, (event) => {
      if (event.defaultPrevented || (isTyping() && event.key !== "Escape")) event.stopPropagation();
    });
  }
  // A listener that captures gets the key first. This is what it asks of the key's target.
  Object.defineProperty(host, "isContentEditable", { get: isTyping });
}

export function start(parts: Parts): Running {
  const { host, frame } = parts;
  host.shadowRoot?.adoptedStyleSheets.push(sheet);
  frame.replaceChildren();
  keepFocusWithin(frame);
  keepKeys(parts);
  const places = () => placesOf(host, document.baseURI, engineUrl, parts.isBundled);
  const model = new Model(host, places);
  let watching: AbortController | undefined;

  function followTheme(): void {
    const chosen = host.getAttribute("theme");
    frame.dataset.theme = chosen === "light" || chosen === "dark" ? chosen : themeAround(host);
  }
  function update(): void {
    if (!watching) return;
    followTheme();
    model.follow();
    render(<Embed parts={{ ...parts }} model={model} playground={places().playground} />, frame);
  }
  // A single-page site may keep the element and swap its code blocks.
  const content = new MutationObserver(update);

  return {
    update,
    resume() {
      watching?.abort();
      watching = new AbortController();
      watchTheme(followTheme, watching.signal);
      content.observe(host, { childList: true, characterData: true, subtree: true, attributeFilter: ["data-file"] });
      update();
    },
    pause() {
      watching?.abort();
      watching = undefined;
      content.disconnect();
      model.pause();
    },
  };
}
