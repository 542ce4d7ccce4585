import { createHash } from "node:crypto";
import { strToU8, zipSync } from "fflate";

export const zipOf = (files) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)]))));

/** Gives the files of a mirror that holds packages, which are by "SOURCE VERSION". */
export function mirrorOf(packages) {
  const [files, modules] = [{}, {}];
  for (const [name, content] of Object.entries(packages)) {
    const [source, version] = name.split(" ");
    const [file, zip] = [`${source.split("/")[1]}-${version}.zip`, zipOf(content)];
    files[`modules/${file}`] = zip;
    modules[source] ??= { packages: {} };
    modules[source].packages[version] = { file, sha256: createHash("sha256").update(zip).digest("hex") };
  }
  return { ...files, "modules/index.json": JSON.stringify({ version: 1, modules }) };
}
