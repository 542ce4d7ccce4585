// Only the bundler can import this.
import type { Example } from "./index.ts";

const texts = import.meta.glob<string>("./*/**", { query: "?raw", import: "default", eager: true });

export function filesOf({ id }: Example): Map<string, Uint8Array> {
  const folder = `./${id}/`;
  const inside = Object.entries(texts).filter(([path]) => path.startsWith(folder));
  return new Map(inside.map(([path, text]) => [path.slice(folder.length), new TextEncoder().encode(text)]));
}
