import { graphlib, layout } from "@dagrejs/dagre";
import { type Box, dropImpliedNeeds } from "./graph-folding.ts";

export interface Layout {
  width: number;
  height: number;
  boxes: { box: Box; left: number; top: number; width: number; height: number }[];
  /** SVG paths, each from what is needed to what needs it. */
  arrows: string[];
}

interface Point {
  x: number;
  y: number;
}

const characterWidth = 7.3;

function curveThrough([start, ...rest]: Point[]): string {
  let from = start ?? { x: 0, y: 0 };
  let path = `M${from.x},${from.y}`;
  for (const to of rest) {
    const middle = (from.x + to.x) / 2;
    path += `C${middle},${from.y} ${middle},${to.y} ${to.x},${to.y}`;
    from = to;
  }
  return path;
}

export function layOut(boxes: Box[]): Layout {
  dropImpliedNeeds(boxes);
  const graph = new graphlib.Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 10, ranksep: 44, edgesep: 6, marginx: 16, marginy: 16 });
  for (const box of boxes) {
    const characters = Math.max(box.label.length, box.module.length + 14, 22);
    graph.setNode(box.id, { width: Math.min(characters * characterWidth + 56, 340), height: 46 });
    for (const needed of box.needs) graph.setEdge(needed, box.id, {});
  }
  layout(graph);

  // Boxes in a column are as wide as its widest, so that no arrow passes behind one.
  const widths = new Map<number, number>();
  for (const { x, width } of boxes.map((box) => graph.node(box.id))) widths.set(x, Math.max(width, widths.get(x) ?? 0));
  for (const node of boxes.map((box) => graph.node(box.id))) node.width = widths.get(node.x);

  const side = (id: string, direction: number): Point => {
    const { x, y, width } = graph.node(id);
    return { x: x + (direction * width) / 2, y };
  };
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    boxes: boxes.map((box) => {
      const { x, y, width, height } = graph.node(box.id);
      return { box, left: x - width / 2, top: y - height / 2, width, height };
    }),
    arrows: graph.edges().map((edge) => {
      const between: Point[] = graph.edge(edge).points.slice(1, -1);
      const acrossColumns = between.flatMap(({ x, y }) => {
        const reach = (widths.get(x) ?? 0) / 2;
        return reach > 0
          ? [
              { x: x - reach, y },
              { x: x + reach, y },
            ]
          : [];
      });
      return curveThrough([side(edge.v, 1), ...acrossColumns, side(edge.w, -1)]);
    }),
  };
}
