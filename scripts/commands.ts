import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const projectRoot = fileURLToPath(new URL("..", import.meta.url));

export const wasmTarget = { GOOS: "js", GOARCH: "wasm" };

/** Runs a program in the project's root, and ends this script if it fails. */
export function run(program: string, args: string[], env: Record<string, string> = {}): void {
  const { status, error } = spawnSync(program, args, {
    cwd: projectRoot,
    env: { ...process.env, ...env },
    stdio: "inherit",
  });
  if (status !== 0) {
    console.error(`${[program, ...args].join(" ")} failed${error ? `: ${error.message}` : ""}`);
    process.exit(status ?? 1);
  }
}

/** Runs an npm package's command by its script, since on Windows the command itself needs a shell. */
export function runPackage(name: string, args: string[], env: Record<string, string> = {}): void {
  const manifest = join(projectRoot, "node_modules", name, "package.json");
  const { bin } = createRequire(import.meta.url)(manifest) as { bin: string | Record<string, string> };
  const [script = ""] = typeof bin === "string" ? [bin] : Object.values(bin);
  run(process.execPath, [join(dirname(manifest), script), ...args], env);
}

export function goEnv(name: string): string {
  return execFileSync("go", ["env", name], { cwd: projectRoot, encoding: "utf8" }).trim();
}

export function findOnPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}
