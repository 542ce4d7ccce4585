// What Vite bundles: the npm package's modules, the page, its service worker and the HTML report's script.
import { createHash } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildEnvironmentOptions, build, type InlineConfig } from "vite";
import { version } from "./binary.ts";
import { goEnv, projectRoot } from "./commands.ts";
import { planExamples } from "./examples.ts";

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
    // Vite leaves this to whoever bundles a library next, but these bundles go straight to a browser.
    define: { "process.env.NODE_ENV": JSON.stringify("production"), ...config.define },
    build: { target: browsers, emptyOutDir: false, ...options },
  });
}

function filesIn(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll("\\", "/"));
  return paths.filter((path) => statSync(join(folder, path)).isFile()).sort();
}

const isEngine = (name: string) => /\.(wasm|bin)$/.test(name);
const isBrowserWorker = (name: string) => name.startsWith("browser-worker");

/** The constants of web/client/build.d.ts. The wasm, the packs and the worker must be in place. */
function engineConstants(): Record<string, string> {
  const names = filesIn(engineFolder);
  const hash = createHash("sha256").update(version);
  for (const name of names.filter(isEngine)) hash.update(name).update(readFileSync(join(engineFolder, name)));
  return {
    ENGINE_BYTES: String(statSync(join(engineFolder, "planlens.wasm")).size),
    ENGINE_VERSION: JSON.stringify(hash.digest("hex")),
    WORKER_NAME: JSON.stringify(names.find(isBrowserWorker)),
  };
}

const assetModules = { "bundled-assets": "./assets.js", "bundled-engine": "./engine-url.js" };

/** Vite and webpack copy a file only if its URL is spelt out. */
export function writeAssetsModule(): void {
  const urlOf = (name: string) => `new URL("./${name}", import.meta.url)`;
  const names = filesIn(engineFolder).filter((name) => isEngine(name) || isBrowserWorker(name));
  const entries = names.map((name) => `  "${name}": () => ${urlOf(name)},\n`);
  writeFileSync(
    join(engineFolder, "assets.js"),
    `const urls = {\n${entries.join("")}};\nexport const locate = (name) => urls[name]();\n`,
  );
  writeFileSync(join(engineFolder, "engine-url.js"), `export const engineUrl = ${urlOf("planlens.wasm")};\n`);
}

/**
 * Vite's dev server moves a package's code into its cache, from where those URLs lead nowhere, unless the entry is
 * neither .js nor .ts (its option optimizeDeps.extensions). package.json names these under the condition "development".
 */
export function writeDevelopmentEntries(): void {
  writeFileSync(join(engineFolder, "browser.jsx"), 'export * from "./browser.js";\n');
  writeFileSync(join(engineFolder, "embed.jsx"), 'import { markBundled } from "../embed.js";\nmarkBundled();\n');
}

/** Each entry is bundled alone, so that a worker is one file. */
export async function bundleClient(): Promise<void> {
  const alias = { "go-runtime": join(goEnv("GOROOT"), "lib/wasm/wasm_exec.js") };
  for (const name of readdirSync(engineFolder).filter(isBrowserWorker)) rmSync(join(engineFolder, name));
  // The worker comes first, since the others hold its name.
  for (const name of ["browser-worker", "browser", "node", "node-worker"]) {
    const output = { paths: assetModules, entryFileNames: isBrowserWorker(name) ? `${name}-[hash].js` : `${name}.js` };
    await bundle(
      {
        outDir: engineFolder,
        lib: { entry: source(`client/${name}.ts`), formats: ["es"] },
        minify: false,
        rolldownOptions: { external: [/^node:/, ...Object.keys(assetModules)], output },
      },
      { resolve: { alias }, define: name === "browser" ? engineConstants() : {} },
    );
  }
}

/** Needs the engine and its worker for Node, with which it plans the examples. */
export async function bundlePage(): Promise<void> {
  const define = { ...engineConstants(), PREPARED: JSON.stringify(await planExamples(engineFolder)) };
  await bundle(
    { outDir: siteFolder, chunkSizeWarningLimit: 1000, modulePreload: { polyfill: false } },
    { root: source("playground"), base: "./", define },
  );
}

export async function bundleEmbed(): Promise<void> {
  const entry = { embed: source("embed/loader.ts"), "embed-frame": source("embed/frame/main.ts") };
  const output = { paths: assetModules, chunkFileNames: "engine/embed-[name]-[hash].js", minify: true };
  await bundle(
    {
      outDir: siteFolder,
      lib: { entry, formats: ["es"] },
      rolldownOptions: { external: Object.keys(assetModules), output },
    },
    { define: engineConstants() },
  );
  copyFileSync(source("embed/frame/embed.html"), join(siteFolder, "embed.html"));
}

/** The command planlens-prepare holds its libraries, so that the package has no dependencies. */
export function bundleCommand(): Promise<void> {
  const output = { entryFileNames: "node-prepare.js", minify: true };
  return bundle(
    { outDir: engineFolder, ssr: source("embed/prepare/main.ts"), target: "node20", rolldownOptions: { output } },
    { ssr: { noExternal: true }, define: engineConstants() },
  );
}

/** Comes last, since it lists the site's files. */
export function bundleServiceWorker(): Promise<void> {
  const files = filesIn(siteFolder).filter((path) => !/^engine\/(types|node|browser\.js|embed\.jsx)/.test(path));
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
