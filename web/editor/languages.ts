import { jsonLanguage } from "@codemirror/lang-json";
import { HighlightStyle, type LRLanguage, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { NodeType, Tree } from "@lezer/common";
import { tags } from "@lezer/highlight";
import { hclLanguage } from "codemirror-lang-hcl";

/** Text with ${…} and %{…} in it. The state counts the braces that are open. */
const template = StreamLanguage.define<{ depth: number }>({
  startState: () => ({ depth: 0 }),
  token(stream, state) {
    if (state.depth === 0) {
      if (stream.match(/^(\$\$|%%)\{/)) return "escape";
      if (stream.match(/^[$%]\{~?/)) {
        state.depth = 1;
        return "keyword";
      }
      if (!stream.match(/^[^$%]+/)) stream.next();
      return null;
    }
    if (stream.match(/^~?\}/)) return --state.depth === 0 ? "keyword" : null;
    if (stream.match(/^"(\\.|[^"\\])*"/)) return "string";
    if (stream.match(/^(if|else|endif|for|in|endfor)\b/)) return "keyword";
    if (stream.match(/^(\d+(\.\d+)?|true|false|null)\b/)) return "number";
    if (stream.match(/^[\w-]+/)) return "propertyName";
    if (stream.next() === "{") state.depth++;
    return null;
  },
});

/** A text that nests too deeply for the parser's stack gets no colours. The engine says what is wrong with it. */
function survivingDepth(language: LRLanguage): LRLanguage {
  return language.configure({
    wrap(parse, input) {
      const advance = parse.advance.bind(parse);
      parse.advance = () => {
        try {
          return advance();
        } catch (error) {
          if (!(error instanceof RangeError)) throw error;
          return new Tree(NodeType.none, [], [], input.length);
        }
      };
      return parse;
    },
  });
}

const [hcl, json] = [survivingDepth(hclLanguage), survivingDepth(jsonLanguage)];

export const isHCL = (path: string) => /\.(tf|tofu|tfvars|hcl)$/.test(path);

/** Any other file can reach a plan only as a template or as text. */
export function languageOf(path: string): Extension {
  if (isHCL(path)) return hcl;
  return /\.(json|tfstate|backup)$/.test(path) ? json : template;
}

export const highlighting = syntaxHighlighting(
  HighlightStyle.define([
    { tag: [tags.keyword, tags.typeName, tags.special(tags.brace)], color: "var(--accent)" },
    { tag: tags.string, color: "var(--green)" },
    { tag: [tags.number, tags.bool, tags.null, tags.escape], color: "var(--amber)" },
    { tag: tags.function(tags.variableName), color: "var(--magenta)" },
    { tag: [tags.propertyName, tags.attributeName], color: "var(--blue)" },
    { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
  ]),
);
