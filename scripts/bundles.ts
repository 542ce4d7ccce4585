// What Vite bundles: the npm package's modules, the page, its service worker and the HTML report's script.
import { createHash } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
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
    define: {
      // Vite leaves this to whoever bundles a library next, but these bundles go straight to a browser.
      "process.env.NODE_ENV": JSON.stringify("production"),
      // The HTML report is bundled without the engine.
      ENGINE_BYTES: String(statSync(join(engineFolder, "planlens.wasm"), { throwIfNoEntry: false })?.size),
      ...config.define,
    },
    build: { target: browsers, emptyOutDir: false, ...options },
  });
}

function filesIn(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll("\\", "/"));
  return paths.filter((path) => statSync(join(folder, path)).isFile()).sort();
}

const assetsModule = { "bundled-assets": "./assets.js" };

/** Vite and webpack copy a file only if its URL is spelt out. */
export function writeAssetsModule(): void {
  const names = filesIn(engineFolder).filter((name) => /\.(wasm|bin)$|^browser-worker/.test(name));
  const entries = names.map((name) => `  "${name}": () => new URL("./${name}", import.meta.url),\n`);
  writeFileSync(
    join(engineFolder, "assets.js"),
    `const urls = {\n${entries.join("")}};\nexport const locate = (name) => urls[name]();\n`,
  );
}

/** Each entry is bundled alone, so that a worker is one file. */
export async function bundleClient(): Promise<void> {
  const alias = { "go-runtime": join(goEnv("GOROOT"), "lib/wasm/wasm_exec.js") };
  for (const name of ["browser", "browser-worker", "node", "node-worker"]) {
    const lib = { entry: source(`client/${name}.ts`), formats: ["es" as const], fileName: name };
    await bundle(
      {
        outDir: engineFolder,
        lib,
        minify: false,
        rolldownOptions: { external: [/^node:/, "bundled-assets"], output: { paths: assetsModule } },
      },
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

export async function bundleEmbed(): Promise<void> {
  const entry = { embed: source("embed/loader.ts"), "embed-frame": source("embed/frame/main.ts") };
  const output = { paths: assetsModule, chunkFileNames: "engine/embed-[name]-[hash].js", minify: true };
  await bundle({
    outDir: siteFolder,
    lib: { entry, formats: ["es"] },
    rolldownOptions: { external: "bundled-assets", output },
  });
  copyFileSync(source("embed/frame/embed.html"), join(siteFolder, "embed.html"));
}

/** Comes last, since it lists the site's files. */
export function bundleServiceWorker(): Promise<void> {
  const files = filesIn(siteFolder).filter((path) => !/^engine\/(types|node|browser\.js)/.test(path));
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
