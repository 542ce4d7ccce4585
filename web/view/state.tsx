import { useMemo, useState } from "preact/hooks";
import { Awaited } from "./detail.tsx";
import { dataEntry, outputEntry, rowEntry } from "./entries.tsx";
import { groupRows, matcher } from "./grouping.ts";
import { Outline } from "./outline.tsx";
import { Search } from "./search.tsx";
import { type Listing, type PlanSource, useAnswer } from "./source.ts";

export function PriorState({ source }: { source: PlanSource }) {
  const answer = useAnswer(async () => source.prior?.() ?? null, [source]);
  return <Awaited answer={answer} draw={(listing) => <State listing={listing} />} />;
}

export function State({ listing }: { listing: Listing }) {
  const [query, setQuery] = useState("");
  const sections = useMemo(() => {
    const { rows = [], outputs = [], data = [] } = listing.overview;
    const matches = matcher(query);
    const shown = rows.filter((row) => matches(row.address));
    return [
      ...groupRows(shown, "module").map(({ key, title, rows }) => ({
        key,
        title,
        entries: rows.map((row) => rowEntry(row, listing, shown.length === 1)),
      })),
      {
        title: "Data sources",
        entries: data.filter((item) => matches(item.address)).map((item) => dataEntry(item, listing)),
      },
      {
        title: "Outputs",
        entries: outputs.filter(({ name }) => matches(`output.${name}`)).map((output) => outputEntry(output, listing)),
      },
    ];
  }, [listing, query]);

  return (
    <>
      <div class="toolbar">
        <Search query={query} onQuery={setQuery} />
      </div>
      <Outline sections={sections} empty={query ? "Nothing matches." : "The state is empty."} />
    </>
  );
}
