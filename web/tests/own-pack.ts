import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { projectRoot } from "../../scripts/commands.ts";

/** A configuration with a provider that has no shipped pack, and a pack for its release 9.9.9. */
export const ownPack = {
  main: `terraform {
      required_providers { time = { source = "acme/time" } }
    }
    resource "time_static" "a" {}`,
  pack() {
    const packs = join(projectRoot, "engine/packs");
    const folder = readdirSync(packs).find((name) => name.startsWith("time-"));
    const read = (name) => JSON.parse(gunzipSync(readFileSync(join(packs, folder, name))));
    const { types } = read("000.bin");
    return gzipSync(
      JSON.stringify({ ...read("head.bin"), keys: undefined, types, provider: "acme/time", release: "9.9.9" }),
    );
  },
};
