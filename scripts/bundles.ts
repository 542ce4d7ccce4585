// What Vite bundles: the npm package's modules, the page, its service worker and the HTML report's script.
import { join } from "node:path";
import { type BuildEnvironmentOptions, build, type InlineConfig } from "vite";
import { goEnv, projectRoot } from "./commands.ts";

export const siteFolder = join(projectRoot, "dist");
export const engineFolder = join(siteFolder, "engine");

const source = (path: string) => join(projectRoot, "web", path);

/** The first versions that have all that the styles use. */
const browsers = ["chrome126", "firefox128", "safari18"];

async function bundle(options: BuildEnvironmentOptions, config: InlineConfig = {}): Promise<void> {
  await build({
    configFile: false,
    root: projectRoot,
    publicDir: false,
    logLevel: "warn",
    ...config,
    build: { target: browsers, emptyOutDir: false, ...options },
  });
}

/** Each entry is bundled alone, so that a worker is one file. */
export async function bundleClient(): Promise<void> {
  const alias = { "go-runtime": join(goEnv("GOROOT"), "lib/wasm/wasm_exec.js") };
  for (const name of ["browser", "browser-worker", "node", "node-worker"]) {
    const lib = { entry: source(`client/${name}.ts`), formats: ["es" as const], fileName: name };
    await bundle(
      { outDir: engineFolder, lib, minify: false, rolldownOptions: { external: /^node:/ } },
      { resolve: { alias } },
    );
  }
}
