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

// A bundler renames this file, and leaves the playground behind.
const ownUrl = import.meta.url;
const playground = /\/embed\.js($|\?)/.test(ownUrl) ? ownUrl.replace(/embed\.js($|\?.*)/, "") : undefined;

function define(): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);

  class PlanLens extends HTMLElement {
    static observedAttributes = [
      "src",
      "state",
      "files",
      "before",
      "vars",
      "modules",
      "view",
      "editable",
      "theme",
      "playground",
    ];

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
        this.#running ??= start({ host: this, slot: this.#slot, frame: this.#frame, playground });
        this.#running.resume();
      } catch (error) {
        const diagnostic = { severity: "error", summary: "planlens could not be loaded", detail: String(error) };
        this.#frame.textContent = `${diagnostic.summary}.`;
        this.dispatchEvent(new CustomEvent("error", { detail: { diagnostics: [diagnostic] } }));
      }
    }
  }
  customElements.define("plan-lens", PlanLens);
}

// A site generator also imports this on its server.
if (globalThis.customElements && !customElements.get("plan-lens")) define();
