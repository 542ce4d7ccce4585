// Builds the command line with the page in it. The site must have been built.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { projectRoot, run } from "./commands.ts";

export const { version } = JSON.parse(readFileSync(join(projectRoot, "package.json"), "utf8")) as { version: string };

/** The files below a folder, by the names that they have in an archive. */
export function filesBelow(folder: string): Record<string, Uint8Array> {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  return Object.fromEntries(
    paths
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [path.replaceAll("\\", "/"), readFileSync(join(folder, path))]),
  );
}

/** Puts the site where the build tag "page" embeds it from. */
export function embedPage(site: Record<string, Uint8Array>): void {
  writeFileSync(join(projectRoot, "engine/internal/native/serve/page.zip"), zipSync(site));
}

export function buildBinary(output: string, flags: string[] = [], env: Record<string, string> = {}): void {
  run("go", ["build", "-tags=page", ...flags, "-o", output, "./engine/cmd/planlens"], env);
}
