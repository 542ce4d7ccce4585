import { useMemo } from "preact/hooks";
import type { Action } from "../client/model.ts";
import { outputEntry } from "./entries.tsx";
import { Outline } from "./outline.tsx";
import type { Listing } from "./source.ts";

const headings: [Action, string][] = [
  ["delete", "Pruned"],
  ["update", "Changed"],
  ["create", "Added"],
  ["no-op", "Unchanged"],
];

export function Outputs({ listing }: { listing: Listing }) {
  const sections = useMemo(() => {
    const { outputs = [] } = listing.overview;
    return headings.map(([action, title]) => ({
      title,
      entries: outputs.filter((output) => output.action === action).map((output) => outputEntry(output, listing)),
    }));
  }, [listing]);
  return <Outline sections={sections} empty="The root module has no outputs, and the state holds none." />;
}
