import { useMemo } from "preact/hooks";
import type { Action } from "../client/model.ts";
import { outputEntry } from "./entries.tsx";
import { Outline } from "./outline.tsx";
import { type Listing, useAnswer } from "./source.ts";

const headings: [Action, string][] = [
  ["delete", "Pruned"],
  ["update", "Changed"],
  ["create", "Added"],
  ["no-op", "Unchanged"],
];

export function Outputs({ listing }: { listing: Listing }) {
  const withValues = useAnswer(async () => listing.outputs?.() ?? null, [listing]).value;
  const sections = useMemo(() => {
    const outputs = withValues ?? listing.overview.outputs ?? [];
    return headings.map(([action, title]) => ({
      title,
      entries: outputs.filter((output) => output.action === action).map((output) => outputEntry(output, listing)),
    }));
  }, [listing, withValues]);
  return <Outline sections={sections} empty="The root module has no outputs, and the state holds none." />;
}
