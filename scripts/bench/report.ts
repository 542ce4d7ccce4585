// Prints each figure beside its target, as a row of a Markdown table.
const whole = (amount: number) => Math.round(amount).toLocaleString("en");

export const duration = (milliseconds: number) =>
  milliseconds < 1000 ? `${whole(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;

export function heading(title: string, columns: string[]): void {
  console.log(`\n${title}\n`);
  row(...columns);
  console.log(`|---|${"--:|".repeat(columns.length - 1)}`);
}

export function row(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

export const judged = (text: string, isMet: boolean) => (isMet ? text : `**${text}, missed**`);

/** A time, and how many times faster it is than OpenTofu's. */
export function speedUp(ours: number | undefined, theirs: number, target: number): string {
  return ours === undefined ? "" : judged(`${duration(ours)}: ${whole(theirs / ours)}×`, theirs / ours >= target);
}
