import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type {
  Causes,
  Detail,
  Graph,
  Hint,
  Output,
  Overview,
  Place,
  Template,
  TemplateRow,
  Whole,
} from "../client/model.ts";

/** Objects to list, and their attributes on demand. */
export interface Listing {
  overview: Overview;
  detail(id: string): Promise<Detail | null>;
  /** Has the values of the unchanged outputs, if the overview leaves them out. */
  outputs?(): Promise<Output[] | null>;
}

/** One plan or state, whether an engine or a report's JSON stands behind it. */
export interface PlanSource extends Listing {
  causes(): Promise<Causes | null>;
  hints(): Promise<Hint[] | null>;
  templates(): Promise<TemplateRow[] | null>;
  template(id: string): Promise<Template | null>;
  graph(): Promise<Graph | null>;
  /** The state that the plan starts from. */
  prior?(): Promise<Listing | null>;
}

export function sourceOfWhole({ overview, details, causes, templates = [], variables = [], graph }: Whole): PlanSource {
  return {
    overview,
    detail: async (id) => details[id] ?? null,
    causes: async () => causes,
    hints: async () => causes?.hints ?? null,
    templates: async () => templates.map(({ template }) => template.row),
    async template(id) {
      const found = templates.find(({ template }) => template.row.id === id);
      if (!found) return null;
      return { ...found.template, variables: found.variables?.flatMap((position) => variables[position] ?? []) };
    },
    graph: async () => graph,
  };
}

/** What the page around a view can do. The view offers only what is there. */
export interface Host {
  openPlace?(place: Place): void;
  addOverride?(block: string): void;
  addMoved?(blocks: string): void;
}

export const HostContext = createContext<Host>({});
export const useHost = () => useContext(HostContext);

/** Leads to an object, or to all the instances of a block, by the IDs of their rows. */
export interface Link {
  address: string;
  ids: string[];
}

/** Follows a link. */
export const RevealContext = createContext<(link: Link) => void>(() => {});

export interface Answer<T> {
  value?: T;
  hasFailed?: boolean;
}

/** Keeps the last value while the next is on its way, so that nothing flickers as the user types. */
export function useAnswer<T>(ask: () => Promise<T | null>, inputs: unknown[]): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  useEffect(() => {
    let isCurrent = true;
    void ask()
      .catch(() => null)
      .then((value) => isCurrent && setAnswer(value === null ? { hasFailed: true } : { value }));
    return () => {
      isCurrent = false;
    };
  }, inputs);
  return answer;
}
