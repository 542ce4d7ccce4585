// Measures a comparison of two revisions: natively beside a plain preview, and in the page beside an edit against a state.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Edit, Input } from "./inputs.ts";
import type { Playground } from "./page.ts";
import { type Command, time } from "./processes.ts";
import { duration, heading, judged, row } from "./report.ts";

const editsOf = ({ slightEdit, sweepingEdit }: Input) => (sweepingEdit ? [slightEdit, sweepingEdit] : [slightEdit]);

const beside = (ours: number | undefined, other: number | undefined, target: number) =>
  ours && other ? judged(`${duration(ours)}: ${(ours / other).toFixed(1)}×`, ours <= target * other) : "";

/** Copies an input to the folders "old" and "new" of another, and gives the input that the later copy is. */
function twice(input: Input, folder: string): Input & { base: string } {
  for (const side of ["old", "new"]) cpSync(input.folder, join(folder, side), { recursive: true });
  const moved = (edit: Edit) => ({ ...edit, file: join("new", edit.file) });
  const [slightEdit, sweepingEdit] = [moved(input.slightEdit), input.sweepingEdit && moved(input.sweepingEdit)];
  return { ...input, folder, root: join("new", input.root), base: join("old", input.root), slightEdit, sweepingEdit };
}

/** The inputs have no state. */
export function measureComparison(planlens: string, inputs: Input[], scratch: string): void {
  const columns = ["input", "plain preview", "no edit", "slight edit", "sweeping edit"];
  heading("A comparison, natively: at most 2 times a plain preview", columns);
  for (const [form, flags] of Object.entries({ text: [], JSON: ["-json"] })) {
    for (const [index, input] of inputs.entries()) {
      const both = twice(input, join(scratch, `${form}-${index}`));
      const root = join(both.folder, both.root);
      const preview: Command = [planlens, "preview", ...flags];
      const compare = () => time([...preview, `-base=${join(both.folder, both.base)}`], root);
      const [plain, unedited] = [time(preview, root), compare()];
      const [slight, sweeping] = editsOf(both).map(({ file, endingIn }) => {
        const path = join(both.folder, file);
        writeFileSync(path, readFileSync(path, "utf8").replace(endingIn, `${endingIn.slice(0, -1)}7`));
        return compare();
      });
      const cells = [unedited, slight, sweeping].map((taken) => beside(taken, plain, 2));
      row(`${input.name}, ${form}`, duration(plain), ...cells);
    }
  }
}

/** Each input is edited against its state, if it has one, and then against a copy of itself. */
export async function measureComparing(playground: Playground, inputs: Input[], scratch: string): Promise<void> {
  const columns = ["input", "slight edit", "while comparing", "sweeping edit", "while comparing"];
  heading("An edit in the page while comparing: at most 1.5 times one against a state", columns);
  for (const [index, input] of inputs.entries()) {
    const both = twice(input, join(scratch, String(index)));
    const alone = await playground.timeEdits(input, editsOf(input));
    const comparing = await playground.timeEdits(both, editsOf(both), both.base);
    const cells = (edit: number) => [
      alone[edit] ? duration(alone[edit]) : "",
      beside(comparing[edit], alone[edit], 1.5),
    ];
    row(input.name, ...cells(0), ...cells(1));
  }
}
