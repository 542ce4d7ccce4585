// Builds dist/, which is both the static site and the content of the npm package.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { bundleClient, engineFolder, siteFolder } from "./bundles.ts";
import { run, runPackage, wasmTarget } from "./commands.ts";

rmSync(siteFolder, { recursive: true, force: true });
run("go", ["build", "-trimpath", "-ldflags=-s -w", "-o", join(engineFolder, "planlens.wasm"), "./wasm"], wasmTarget);
await bundleClient();
runPackage("typescript", ["--project", "web/client"]);
