// What Vite bundles: the npm package's modules, the page, its service worker and the HTML report's script.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type BuildEnvironmentOptions, build, type InlineConfig } from "vite";
import { goEnv, projectRoot } from "./commands.ts";

export const siteFolder = join(projectRoot, "dist");
export const engineFolder = join(siteFolder, "engine");
export const reportFolder = join(projectRoot, "engine/internal/native/report/bundle");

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

export function bundlePage(): Promise<void> {
  return bundle(
    { outDir: siteFolder, chunkSizeWarningLimit: 1000, modulePreload: false },
    { root: source("playground"), base: "./" },
  );
}

/** Comes last, since it lists the site's files. */
export function bundleServiceWorker(): Promise<void> {
  const files = readdirSync(siteFolder, { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => !/^engine\/(types|node|browser\.js)/.test(path) && statSync(join(siteFolder, path)).isFile())
    .sort();
  const hash = createHash("sha256");
  for (const path of files) hash.update(path).update(readFileSync(join(siteFolder, path)));
  // Some hosts redirect index.html to the folder.
  const site = {
    version: hash.digest("hex").slice(0, 16),
    files: files.map((path) => path.replace(/^index\.html$/, "./")),
  };
  const lib = { entry: source("playground/service-worker.ts"), formats: ["es" as const], fileName: "service-worker" };
  return bundle({ outDir: siteFolder, lib }, { define: { SITE: JSON.stringify(site) } });
}

export function bundleReport(outDir: string): Promise<void> {
  return bundle({
    outDir,
    lib: {
      entry: source("report/main.tsx"),
      formats: ["iife"],
      name: "report",
      fileName: () => "report.js",
      cssFileName: "report",
    },
  });
}
