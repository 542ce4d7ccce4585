// Mutates shared links. The same seed gives the same links, so a failure can be run again.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { strFromU8, strToU8, type Zippable, zipSync } from "fflate";
import { filesOfFragment, fragmentOf, manifestName, readManifest } from "../project/archive.ts";
import { unwrap } from "../project/intake.ts";
import { newProject, planParamsOf } from "../project/project.ts";
import { defaultSettings } from "../project/settings.ts";

/** Gives a whole number below a bound. */
type Random = (bound: number) => number;

function randomFrom(seed: number): Random {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return (bound) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % bound;
  };
}

const pick = <T>(random: Random, choices: readonly T[]) => choices[random(choices.length)] as T;

const recorded = readFileSync(new URL("formats/link-1.txt", import.meta.url), "utf8").trim();
const recordedZip = Buffer.from(recorded.slice(recorded.indexOf("=") + 1), "base64url");
const segments = ["a", "a", "b", "..", ".", "", "main.tf", "é", "\\", ".git", "__proto__", "\0", manifestName];
const jsonValues: unknown[] = [null, true, 1, "", "a/../..", [], [1, "a"], {}, { a: {} }, { toString: 1 }];
const edgeBytes = [0, 1, 0x7f, 0x80, 0xff];

function makeZip(random: Random): Uint8Array {
  const path = () => Array.from({ length: 1 + random(3) }, () => pick(random, segments)).join("/");
  const settings = Object.fromEntries(Object.keys(defaultSettings).map((name) => [name, pick(random, jsonValues)]));
  const others = ["inspected", "title", "parked", "links"].map((name) => [name, pick(random, jsonValues)]);
  const manifest = strToU8(JSON.stringify({ version: 1 + random(2), settings, ...Object.fromEntries(others) }));
  const entries: Zippable = { [`p/${manifestName}`]: random(4) === 0 ? mutate(random, manifest) : manifest };
  for (let left = random(12); left > 0; left -= 1) {
    const link = random(2) === 0 ? { os: 3, attrs: 0o120777 << 16 } : {};
    entries[`p/${path()}`] = [strToU8(path()), { level: pick(random, [0, 1] as const), ...link }];
  }
  return zipSync(entries, { mtime: "2020-01-01" });
}

function mutate(random: Random, original: Uint8Array): Uint8Array {
  let bytes = [...original];
  for (let left = 1 + random(4); left > 0 && bytes.length > 0; left -= 1) {
    const [at, from, length] = [random(bytes.length), random(bytes.length), 1 + random(32)];
    pick(random, [
      () => bytes.splice(at, 1, random(256)),
      () => bytes.fill(pick(random, edgeBytes), at, at + 1 + random(4)),
      () => bytes.splice(at, length, ...bytes.slice(from, from + length)),
      () => bytes.splice(at, 0, ...bytes.slice(from, from + length)),
      () => bytes.splice(at, length),
    ])();
    if (random(50) === 0) bytes = bytes.slice(0, at);
  }
  return Uint8Array.from(bytes);
}

export function linkFrom(seed: number): string {
  const random = randomFrom(seed);
  const whole = random(4) === 0 ? recordedZip : makeZip(random);
  const text = Buffer.from(random(3) === 0 ? whole : mutate(random, whole)).toString("base64url");
  return `#zip=${random(20) === 0 ? strFromU8(mutate(random, strToU8(text)), true) : text}`;
}

function open(fragment: string) {
  const { folder = "shared", files } = unwrap(filesOfFragment(fragment));
  const manifest = files.get(manifestName);
  const others = new Map([...files].filter(([path]) => path !== manifestName));
  return newProject(folder, others, manifest && readManifest(manifest));
}

/** Throws unless the link is refused in the page's own words, or opens and can be shared again unchanged. */
export function checkLink(fragment: string): "opened" | "refused" {
  let project: ReturnType<typeof open>;
  try {
    project = open(fragment);
  } catch (error) {
    if (/cannot be opened|the most that this page opens/.test(String(error))) return "refused";
    throw error;
  }
  for (const path of project.files.keys()) assert.doesNotMatch(path, /(^|\/)\.{0,2}(\/|$)/, "a path is not plain");
  planParamsOf(project);
  const again = open(fragmentOf(project));
  assert.deepEqual([again.name, again.files, again.settings], [project.name, project.files, project.settings]);
  return "opened";
}

export function fuzzLinks(seeds: Iterable<number>): Record<ReturnType<typeof checkLink>, number> {
  const counts = { opened: 0, refused: 0 };
  for (const seed of seeds) {
    try {
      counts[checkLink(linkFrom(seed))] += 1;
    } catch (cause) {
      throw new Error(`The link of seed ${seed} failed: ${linkFrom(seed)}`, { cause });
    }
  }
  return counts;
}
