// Defines <plan-lens>. It is small: all else loads when an embed nears the viewport.
import type { Running } from "./start.tsx";

// The height is fixed before anything loads, so that the page never jumps.
const styles = `
  :host { display: block; }
  :host([hidden]) { display: none; }
  slot { display: flow-root; }
  slot[hidden] { display: none; }
  .frame {
    box-sizing: border-box;
    height: calc(var(--plan-lens-height, 400px) + var(--code-height, 0px));
    overflow: hidden;
    border: 1px solid color-mix(in srgb, currentColor 20%, transparent);
    border-radius: var(--plan-lens-radius, 8px);
  }`;

const attributes = [
  ...["src", "state", "files", "before", "vars", "modules", "mirror", "prepared"],
  ...["view", "editable", "theme", "playground", "expect-error"],
];
const propertyOf = (attribute: string) => attribute.replace("-e", "E");

/** Gives nothing for a value that takes the attribute away. */
function asAttribute(name: string, value: unknown): string | undefined {
  if (value === undefined || value === null || value === false) return undefined;
  if (value === true) return "";
  if (name === "files" && Array.isArray(value)) return value.join(" ");
  return typeof value === "object" && (name === "vars" || name === "modules") ? JSON.stringify(value) : String(value);
}

/** React and Vue set a property in place of an attribute if the element has one, and every element has "before". */
function reflect(prototype: HTMLElement, name: string): void {
  Object.defineProperty(prototype, propertyOf(name), {
    configurable: true,
    get(this: HTMLElement) {
      if (name === "editable") return this.hasAttribute(name);
      return this.getAttribute(name) ?? (name === "before" ? Element.prototype.before : null);
    },
    set(this: HTMLElement, value: unknown) {
      const text = asAttribute(name, value);
      if (text === undefined) this.removeAttribute(name);
      else this.setAttribute(name, text);
    },
  });
}

let isBundled = false;

/** For the package's own entry for dev servers, which hand out dist/ file by file and cannot run the playground in it. */
export function markBundled(): void {
  isBundled = true;
}

function define(): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);

  class PlanLens extends HTMLElement {
    static observedAttributes = attributes;

    #slot = document.createElement("slot");
    #frame = Object.assign(document.createElement("div"), { className: "frame" });
    #running: Running | undefined;
    #nearness = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.#start(), {
      rootMargin: "600px",
    });

    constructor() {
      super();
      const shadow = this.attachShadow({ mode: "open" });
      shadow.adoptedStyleSheets = [sheet];
      shadow.append(this.#slot, this.#frame);
      // What was set before this script ran hides the property of the same name.
      for (const name of attributes.map(propertyOf).filter((name) => Object.hasOwn(this, name))) {
        const value = Reflect.get(this, name);
        Reflect.deleteProperty(this, name);
        Reflect.set(this, name, value);
      }
    }

    connectedCallback(): void {
      this.#nearness.observe(this);
    }

    disconnectedCallback(): void {
      this.#nearness.disconnect();
      this.#running?.pause();
    }

    attributeChangedCallback(): void {
      this.#running?.update();
    }

    async #start(): Promise<void> {
      this.#nearness.disconnect();
      try {
        const { start } = await import("./start.tsx");
        if (!this.isConnected) return;
        this.#running ??= start({ host: this, slot: this.#slot, frame: this.#frame, isBundled });
        this.#running.resume();
      } catch (error) {
        const diagnostic = { severity: "error", summary: "planlens could not be loaded", detail: String(error) };
        const retry = Object.assign(document.createElement("button"), { type: "button", textContent: "Try again" });
        retry.onclick = () => this.#start();
        // Firefox does not ask for a script again once it has failed.
        this.#frame.replaceChildren(`${diagnostic.summary}. `, retry, " or reload the page.");
        this.dispatchEvent(new CustomEvent("error", { detail: { diagnostics: [diagnostic] } }));
      }
    }
  }
  for (const name of attributes) reflect(PlanLens.prototype, name);
  customElements.define("plan-lens", PlanLens);
}

// A site generator also imports this on its server.
if (globalThis.customElements && !customElements.get("plan-lens")) define();
