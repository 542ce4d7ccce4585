import type { Node, Shape } from "../client/model.ts";
import { symbols } from "./actions.tsx";
import { Folded, Lines, Paged, Runs, Spans } from "./text.tsx";

const brackets: Partial<Record<Shape, [open: string, close: string]>> = {
  object: ["{", "}"],
  block: ["{", "}"],
  list: ["[", "]"],
};

/** What forces a replacement comes first. */
export function Attributes({ nodes }: { nodes: Node[] }) {
  return (
    <div class="attributes">
      <Members nodes={nodes.toSorted((a, b) => Number(!a.forces) - Number(!b.forces))} />
    </div>
  );
}

const drawNode = (node: Node) => <Attribute node={withContent(node)} />;

/** Puts a document and its one content on a line, where a level for each layer would say no more. */
function withContent(node: Node): Node {
  const [content, ...others] = node.children ?? [];
  if (node.shape !== "document" || !content || content.name || content.folded || others.length > 0) return node;
  const notes = [...(node.notes ?? []), ...(content.notes ?? [])];
  const encoding = [...(node.encoding ?? []), ...(content.encoding ?? [])];
  return withContent({
    ...content,
    name: node.name,
    action: node.action,
    forces: node.forces ?? content.forces,
    encoding,
    notes,
  });
}

function Members({ nodes, noun = "attribute" }: { nodes: Node[]; noun?: string }) {
  return (
    <>
      <Paged items={nodes.filter((node) => !node.folded)} draw={drawNode} />
      <Folded items={nodes.filter((node) => node.folded)} noun={noun} draw={drawNode} />
    </>
  );
}

function Attribute({ node }: { node: Node }) {
  const { name, shape, action, children = [] } = node;
  const [open, close] = brackets[shape] ?? [];
  const isEmpty = children.length === 0;
  return (
    <>
      <div class="attribute" data-tone={action}>
        <span class="sign">{action === "no-op" ? "" : symbols[action]}</span>
        <span class="code">
          {name && <span class="name">{name}</span>}
          {name && <span class="punctuation">{shape === "block" ? " " : " = "}</span>}
          {shape === "value" && <Value node={node} />}
          {open && <span class="punctuation">{isEmpty ? open + close : open}</span>}
          {node.encoding && <span class="tag">{node.encoding.join(" → ")}</span>}
          {node.forces && (
            <span class="tag" data-tone={node.forces}>
              {node.forces === "replace" ? "forces replacement" : "may force replacement"}
            </span>
          )}
          {node.notes?.map((note) => (
            <span class="remark">{note}</span>
          ))}
        </span>
      </div>
      {shape === "text" && <Lines lines={node.lines} />}
      {!isEmpty && (
        <div class="nested">
          {shape === "list" ? (
            <Runs items={children} noun="element" draw={drawNode} />
          ) : (
            <Members nodes={children} noun={shape === "document" ? "part" : undefined} />
          )}
        </div>
      )}
      {close && !isEmpty && (
        <div class="attribute">
          <span class="sign" />
          <span class="punctuation">{close}</span>
        </div>
      )}
    </>
  );
}

export function Value({ node: { before, after } }: { node: Pick<Node, "before" | "after"> }) {
  return (
    <>
      {before && (
        <del>
          <Spans text={before} />
        </del>
      )}
      {before && after && <span class="punctuation"> → </span>}
      {after && (
        <span class={before && "after"}>
          <Spans text={after} />
        </span>
      )}
    </>
  );
}
