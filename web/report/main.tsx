// The script of the HTML report, which holds its whole plan as JSON.
import { render } from "preact";
import type { Causes, Detail, Diagnostic, Graph, Overview, Template } from "../client/model.ts";
import { Diagnostics } from "../view/diagnostics.tsx";
import { PlanView } from "../view/plan-view.tsx";
import type { PlanSource } from "../view/source.ts";
import "./report.css";

interface Data {
  title: string;
  overview: Overview;
  details: Record<string, Detail>;
  causes: Causes;
  templates?: Template[];
  graph: Graph;
  diagnostics?: Diagnostic[];
}

const data: Data = JSON.parse(document.getElementById("plan")?.textContent ?? "");

const source: PlanSource = {
  overview: data.overview,
  detail: async (id) => data.details[id] ?? null,
  causes: async () => data.causes,
  templates: async () => data.templates?.map((template) => template.row) ?? [],
  template: async (id) => data.templates?.find((template) => template.row.id === id) ?? null,
  graph: async () => data.graph,
};

render(
  <main class="report">
    <h1>{data.title}</h1>
    {data.diagnostics && (
      <details class="warnings">
        <summary>Warnings ({data.diagnostics.length})</summary>
        <Diagnostics diagnostics={data.diagnostics} />
      </details>
    )}
    <PlanView source={source} />
  </main>,
  document.getElementById("app") ?? document.body,
);
