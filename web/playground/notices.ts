import { signal } from "@preact/signals";

export interface Notice {
  text: string;
  isError?: boolean;
  action?: { label: string; run(): void };
}

export const notice = signal<Notice>();

/** Runs something that the user asked for, and tells them if it fails. */
export async function attempt(task: () => unknown): Promise<void> {
  try {
    await task();
  } catch (error) {
    notice.value = { text: error instanceof Error ? error.message : String(error), isError: true };
  }
}

/** Lists names in a sentence. */
export function some(names: string[]): string {
  const most = 5;
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}
