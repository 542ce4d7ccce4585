import { createDocument } from "@mixmark-io/domino";
import type { Site } from "./site.ts";

export interface Found {
  host: Element;
  /** What the element's URLs are relative to. */
  pageUrl: string;
  /** Where its author finds it. The lines of a built page would not help. */
  place: string;
}

/** Finds the embeds of each page, which is parsed by the rules of a browser. */
export function* embedsOf(site: Site): Generator<Found> {
  for (const path of site.paths.filter((path) => /\.html?$/i.test(path))) {
    const html = new TextDecoder().decode(site.read(path));
    if (!/<plan-lens/i.test(html)) continue;
    const page = createDocument(html);
    const pageUrl = new URL(page.querySelector("base[href]")?.getAttribute("href") ?? "", site.urlOf(path)).href;
    let [count, heading] = [0, ""];
    for (const element of Array.from(page.querySelectorAll("*"))) {
      // Generators end a heading with a link to it.
      if (/^h[1-6]$/.test(element.localName)) heading = element.textContent.replace(/[\s\u200b#¶]+$/, "").trim();
      if (element.localName !== "plan-lens") continue;
      count++;
      yield { host: element, pageUrl, place: `${path}, example ${count}${heading && `, under "${heading}"`}` };
    }
  }
}
