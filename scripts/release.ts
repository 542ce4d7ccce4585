// Usage: npm run release [-- OS_ARCH...]
// Fills release/ with the command line for each system, the static site, licence notices and checksums.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, type Zippable, zipSync } from "fflate";
import { buildBinary, embedPage, filesBelow, version } from "./binary.ts";
import { siteFolder } from "./bundles.ts";
import { goEnv, projectRoot } from "./commands.ts";
import { notices } from "./notices.ts";

const allTargets = ["linux", "darwin", "windows"].flatMap((os) => [`${os}_amd64`, `${os}_arm64`]);
const targets = process.argv.length > 2 ? process.argv.slice(2) : allTargets;
if (targets.some((target) => !allTargets.includes(target))) {
  console.error(`The targets are ${allTargets.join(", ")}.`);
  process.exit(1);
}
if (!goEnv("GOVERSION").startsWith("go1.26")) {
  console.error("Build releases with Go 1.26: later versions compress to other bytes than OpenTofu does.");
  process.exit(1);
}

function environmentOf(target: string): Record<string, string> {
  const [GOOS = "", GOARCH = ""] = target.split("_");
  return { GOOS, GOARCH, CGO_ENABLED: "0" };
}

const folder = join(projectRoot, "release");
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder);

const licences = {
  LICENSE: readFileSync(join(projectRoot, "LICENSE")),
  "THIRD-PARTY-NOTICES.txt": strToU8(notices(targets.map(environmentOf))),
};
writeFileSync(join(folder, "THIRD-PARTY-NOTICES.txt"), licences["THIRD-PARTY-NOTICES.txt"]);

function writeArchive(name: string, files: Zippable): void {
  writeFileSync(join(folder, `planlens_${version}_${name}.zip`), zipSync({ ...files, ...licences }));
}

const site = filesBelow(siteFolder);
writeArchive("site", site);
embedPage(site);

const unixExecutable = { os: 3, attrs: 0o100755 * 2 ** 16 };
for (const target of targets) {
  console.log(`Building ${target}`);
  const name = target.startsWith("windows") ? "planlens.exe" : "planlens";
  const binary = join(folder, name);
  buildBinary(binary, ["-trimpath", `-ldflags=-s -w -X main.release=v${version}`], environmentOf(target));
  writeArchive(target, { [name]: [readFileSync(binary), unixExecutable] });
  rmSync(binary);
}

const sums = Object.entries(filesBelow(folder)).map(
  ([name, content]) => `${createHash("sha256").update(content).digest("hex")}  ${name}\n`,
);
writeFileSync(join(folder, "SHA256SUMS"), sums.join(""));
console.log(`The release is in ${folder}`);
