// Reads files out of code blocks, whichever highlighter dressed them.

export interface Block {
  path: string;
  text: string;
  element: HTMLElement;
}

/** Line numbers and buttons, as Pygments, Rouge, Chroma, Prism, Shiki and Expressive Code write them. */
const decoration = [
  "button, [aria-hidden=true]",
  ".linenos, .lineno, .linenodiv, .gutter, .rouge-gutter, .ln, .lnt, .line-number, .line-numbers-rows",
].join(",");

function textOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches(decoration)) return "";
  if (node.localName === "br") return "\n";
  const text = [...node.childNodes].map(textOf).join("");
  return node.localName === "div" && !text.endsWith("\n") ? `${text}\n` : text;
}

/** A first line such as "# variables.tf". */
const nameComment = /^(?:#|\/\/) *([\w./-]+\.(?:tf|tofu|tfvars|hcl)) *\n/;

export function blocksOf(host: HTMLElement): Block[] {
  const isInside = (element: Element | null) => element !== host && host.contains(element);
  const names = host.getAttribute("files")?.trim().split(/\s+/) ?? [];
  const blocks: Block[] = [];
  for (const element of host.querySelectorAll("pre")) {
    // Highlighters drop the line break that ends a fenced block.
    const text = textOf(element).replace(/\n?$/, "\n");
    if (isInside(element.closest(decoration)) || (text.trim() === "" && element.querySelector(decoration))) continue;
    const named = element.closest("[data-file]");
    const index = blocks.length;
    const path = (isInside(named) && named?.getAttribute("data-file")) || names[index] || nameComment.exec(text)?.[1];
    blocks.push({ path: path ?? (index === 0 ? "main.tf" : `main-${index + 1}.tf`), text, element });
  }
  return blocks;
}
