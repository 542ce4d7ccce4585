// Fails if the HTML report's committed bundle is not what its source gives.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bundleReport, reportFolder } from "./bundles.ts";

const fresh = mkdtempSync(join(tmpdir(), "planlens-"));
await bundleReport(fresh);
const stale = readdirSync(fresh).filter(
  (name) => !readFileSync(join(fresh, name)).equals(readFileSync(join(reportFolder, name))),
);
rmSync(fresh, { recursive: true });
if (stale.length > 0) throw new Error(`The HTML report's ${stale.join(" and ")} is stale: run \`npm run generate\`.`);
