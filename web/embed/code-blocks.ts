// Reads files out of code blocks, whichever highlighter dressed them. It also runs in Node, on a parsed page.

export interface Block {
  /** Relative to the root module. */
  name: string;
  /** Whether the page gave the name. */
  isNamed: boolean;
  text: string;
}

/** Line numbers and buttons, as Pygments, Rouge, Chroma, Prism, Shiki and Expressive Code write them. */
const decoration = [
  "button, [aria-hidden=true]",
  ".linenos, .lineno, .linenodiv, .gutter, .rouge-gutter, .ln, .lnt, .line-number, .line-numbers-rows",
].join(",");

/** A block's title, as Expressive Code, Docusaurus, MkDocs and Sphinx write it. */
const title = "figcaption .title, [class*=codeBlockTitle], .filename, .code-block-caption .caption-text";

const hclName = /\.(tf|tofu|tfvars|hcl)$/;
/** A list, so that a comment or a title such as "example.com" does not take a block out of the configuration. */
const otherName = /\.(tfstate|tftpl|tpl|tmpl|json|ya?ml|toml|ini|conf|cfg|csv|xml|txt|md|sh|ps1|py|sql)$/;
const asName = (text = "") => (/^[\w./-]+$/.test(text) && (hclName.test(text) || otherName.test(text)) && text) || "";

/** A first line such as "# variables.tf". */
const comment = /^(?:#|\/\/) *(\S+) *\n/;

/** A place in the page, as a selection gives it. */
export interface Caret {
  node: Node;
  offset: number;
}

/** HTML cannot hold this character. */
const caretMark = "\0";

function textOf(node: Node, caret?: Caret): string {
  const marked = (parts: string[]) => (node === caret?.node ? parts.toSpliced(caret.offset, 0, caretMark) : parts);
  if (node.nodeType === node.TEXT_NODE) {
    const text = node.nodeValue ?? "";
    return node === caret?.node ? marked(text.split("")).join("") : text;
  }
  const element = node as Element;
  if (node.nodeType !== node.ELEMENT_NODE || element.matches(decoration)) return "";
  if (element.localName === "br") return "\n";
  const text = marked(Array.from(node.childNodes, (child) => textOf(child, caret))).join("");
  return element.localName === "div" && !text.endsWith("\n") ? `${text}\n` : text;
}

/** The elements around a block, innermost first, up to the host. */
function* around(element: Element | null, host: Element): Generator<Element> {
  for (; element && element !== host; element = element.parentElement) yield element;
}

function codeIn(host: Element): Element[] {
  return Array.from(host.querySelectorAll("pre")).filter((pre) => {
    const holdsOnlyNumbers = textOf(pre).trim() === "" && pre.querySelector(decoration);
    return !holdsOnlyNumbers && ![...around(pre, host)].some((element) => element.matches(decoration));
  });
}

function titleOf(pre: Element, host: Element, all: Element[]): string | undefined {
  for (const element of around(pre.parentElement, host)) {
    const within = all.filter((other) => element.contains(other));
    // VitePress has the titles of a group of blocks in its tabs.
    const tab = element.matches(".vp-code-group") && element.querySelectorAll(".tabs label")[within.indexOf(pre)];
    const found = tab || (within.length === 1 && element.querySelector(title));
    if (found) return found.textContent?.trim();
  }
  return undefined;
}

export const namesListedOn = (host: Element) => host.getAttribute("files")?.match(/\S+/g) ?? [];

function read(host: Element): { block: Block; pre: Element; skippedLines: number }[] {
  const listed = namesListedOn(host);
  return codeIn(host).map((pre, index, all) => {
    // Highlighters drop the line break that ends a fenced block.
    const text = textOf(pre).replace(/\n?$/, "\n");
    const inComment = asName(comment.exec(text)?.[1]);
    const marked = [...around(pre, host)].map((element) => element.getAttribute("data-file")).find(Boolean);
    const given = marked || listed[index];
    const name = given || inComment || asName(titleOf(pre, host, all));
    // Outside HCL the line is no comment: it would be rendered with a template, and would break JSON.
    const skips = !given && inComment !== "" && !hclName.test(inComment);
    const block = {
      name: name || (index === 0 ? "main.tf" : `main-${index + 1}.tf`),
      isNamed: name !== "",
      text: skips ? text.replace(comment, "") : text,
    };
    return { block, pre, skippedLines: Number(skips) };
  });
}

export const blocksOf = (host: Element): Block[] => read(host).map(({ block }) => block);

/** Gives the place in a file that a place in its block stands for. */
export function placeAt(host: Element, caret: Caret): { name: string; line: number; column: number } | undefined {
  const found = read(host).find(({ pre }) => pre.contains(caret.node));
  if (!found) return undefined;
  const text = textOf(found.pre, caret);
  const lines = text.slice(0, Math.max(0, text.indexOf(caretMark))).split("\n");
  const line = lines.length - found.skippedLines;
  const { name } = found.block;
  return line < 1 ? { name, line: 1, column: 1 } : { name, line, column: (lines.at(-1)?.length ?? 0) + 1 };
}
