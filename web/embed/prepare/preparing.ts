// Works out the plan of each embed of a site, by the steps that the embed takes in a browser.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Connection } from "../../client/connection.ts";
import { Fetcher } from "../../client/fetching.ts";
import { indexName } from "../../client/mirror.ts";
import type { Diagnostic } from "../../client/model.ts";
import { nodePlatform } from "../../client/node-platform.ts";
import { callerWith, mirrorIn } from "../caller.ts";
import { exampleOf, planExample } from "../example.ts";
import { inputsOf } from "../inputs.ts";
import { placesOf } from "../places.ts";
import { digestOf, type Prepared, preparedName } from "../prepared.ts";
import { fetchSources, surveyOf } from "../sources.ts";
import { embedsOf, type Found } from "./pages.ts";
import type { Site } from "./site.ts";

/** The command lies in dist/engine/. */
const engineFolder = new URL("./", import.meta.url);
const platform = nodePlatform(engineFolder);

/** A bundler renames the wasm, and a site in several languages may have a copy for each. */
function copiesOfEngine(site: Site): URL[] {
  const own = readFileSync(new URL("planlens.wasm", engineFolder));
  return site.paths
    .filter((path) => path.endsWith(".wasm") && site.read(path).equals(own))
    .map((path) => site.urlOf(path));
}

function foldersFor({ host, pageUrl }: Found, site: Site, engines: URL[]): URL[] {
  if (engines.length === 0 && !host.getAttribute("prepared")) {
    throw new Error(
      'The site has no copy of this version\'s planlens.wasm, beside which plans are kept. Build it with this version of planlens. If it loads embed.js from another host, name a folder of the site in the attribute "prepared".',
    );
  }
  return (engines.length > 0 ? engines : [site.urlOf("")]).map((engine) => {
    const { prepared } = placesOf(host, pageUrl, engine);
    const folder = site.fileAt(prepared);
    if (!folder) throw new Error(`The attribute "prepared" names ${prepared}, which is outside the site. See --base.`);
    return folder;
  });
}

async function prepare({ host, pageUrl }: Found, site: Site, engineUrl: URL, connection: Connection) {
  const inputs = inputsOf(host);
  const { mirror } = placesOf(host, pageUrl, engineUrl);
  let mirrorIndex: string | undefined;
  const fetcher = new Fetcher(platform.readShard, async (name, signal) => {
    const bytes = await mirrorIn(mirror, site.fetch)(name, signal);
    if (name === indexName) mirrorIndex = digestOf(bytes);
    return bytes;
  });
  const engine = callerWith(fetcher, connection.call.bind(connection));
  const sources = await fetchSources(inputs.files, { url: pageUrl, fetch: site.fetch });
  const survey = await surveyOf(sources, engine);
  const planned = await planExample(engine, exampleOf(inputs, sources, survey));
  if (fetcher.hasFailed) throw new Error(`A module or a pack could not be read.\n${describe(planned.diagnostics)}`);
  const prepared: Prepared = { ...planned, survey, mirrorIndex };
  return { name: preparedName(inputs, sources), prepared };
}

function describe(diagnostics: Diagnostic[]): string {
  const lines = diagnostics.map(({ range, summary, detail }) => {
    const place = range ? `${range.filename}:${range.start.line}:${range.start.column}: ` : "";
    return `${place}${summary}. ${detail}`;
  });
  return lines.join("\n");
}

/** An example that is meant to show an error rots too, if that error goes away or another takes its place. */
function check({ whole, diagnostics }: Prepared, expected: string | null): void {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  // React writes an attribute that has no value so.
  const wanted = expected === "true" ? "" : expected;
  if (wanted === null) {
    if (!whole) throw new Error(describe(errors));
  } else if (whole) {
    throw new Error('It has the attribute "expect-error", and plans without an error.');
  } else if (!errors.some(({ summary, detail }) => `${summary}. ${detail}`.includes(wanted))) {
    throw new Error(`It expects an error with "${wanted}", and has another.\n${describe(errors)}`);
  }
}

/** Takes away the plans of an earlier run, and nothing else. */
function write(folder: URL, plans: Map<string, string>): void {
  mkdirSync(folder, { recursive: true });
  for (const name of readdirSync(folder)) if (/^[0-9a-f]{32}\.json$/.test(name)) rmSync(new URL(name, folder));
  for (const [name, json] of plans) writeFileSync(new URL(name, folder), json);
}

/** Goes on after a failure, so that one run names every example that needs mending. */
export async function prepareSite(
  site: Site,
): Promise<{ count: number; failures: { place: string; cause: string }[] }> {
  const engines = copiesOfEngine(site);
  const connection = await Connection.open(platform);
  const plansByFolder = new Map<string, Map<string, string>>();
  const failures = [];
  let count = 0;
  for (const found of embedsOf(site)) {
    count++;
    try {
      const folders = foldersFor(found, site, engines);
      const { name, prepared } = await prepare(found, site, engines[0] ?? site.urlOf(""), connection);
      check(prepared, found.host.getAttribute("expect-error"));
      for (const { href } of name ? folders : []) {
        plansByFolder.set(href, (plansByFolder.get(href) ?? new Map()).set(name, JSON.stringify(prepared)));
      }
    } catch (error) {
      failures.push({ place: found.place, cause: site.explain((error as Error).message) });
    }
  }
  connection.cancel();
  for (const [folder, plans] of plansByFolder) write(new URL(folder), plans);
  return { count, failures };
}
