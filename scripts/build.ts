// Builds dist/, which is both the static site and the content of the npm package.
import { cpSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  bundleClient,
  bundleCommand,
  bundleEmbed,
  bundlePage,
  bundleServiceWorker,
  engineFolder,
  siteFolder,
  writeAssetsModule,
  writeDevelopmentEntries,
} from "./bundles.ts";
import { projectRoot, runPackage } from "./commands.ts";
import { writeEmptyMirror } from "./mirror.ts";
import { buildWasm } from "./wasm.ts";

rmSync(siteFolder, { recursive: true, force: true });
buildWasm(join(engineFolder, "planlens.wasm"));
cpSync(join(projectRoot, "engine/packs"), join(engineFolder, "packs"), {
  recursive: true,
  filter: (path) => path.endsWith(".bin") || statSync(path).isDirectory(),
});
await bundleClient();
writeAssetsModule();
await bundleEmbed();
await bundleCommand();
writeDevelopmentEntries();
runPackage("typescript", ["--project", "web/client"]);
await bundlePage();
await bundleServiceWorker();
// The service worker must not list it, since a site may fill it later.
writeEmptyMirror(siteFolder);
