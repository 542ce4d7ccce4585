// The plans that planlens-prepare works out for a built site. The command and the embed both name them here. A name
// holds for one build of the engine, so no other version ever reads the file.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { indexName, type ReadMirror } from "../client/mirror.ts";
import { isSharedFragment } from "../project/archive.ts";
import type { Planned } from "../project/whole.ts";
import type { Inputs } from "./inputs.ts";
import type { Sources, Survey } from "./sources.ts";

export interface Prepared extends Planned {
  survey: Survey;
  /** The digest of the mirror's index, if the plan asked for it. A mirror can change after the site was built. */
  mirrorIndex?: string;
}

export const digestOf = (bytes?: Uint8Array) => (bytes ? bytesToHex(sha256(bytes)) : "");

/** A shared link has no name, since its host is to learn nothing of its files. */
export function preparedName({ files, options }: Inputs, { project, hasRoot, state }: Sources): string | undefined {
  if (isSharedFragment(files.src)) return undefined;
  const { name, settings, inspected, links } = project;
  const contents = [...project.files].map(([path, bytes]) => [path, digestOf(bytes)]);
  const fetched = [name, settings, inspected, links, hasRoot, contents, digestOf(state)];
  const all = JSON.stringify([ENGINE_VERSION, files.blocks, files.listed, options, fetched]);
  return `${digestOf(utf8ToBytes(all)).slice(0, 32)}.json`;
}

/** A server that never answers must not keep the engine from planning. */
const patience = 15_000;

/** Gives nothing unless the file is there and still holds. For a missing file some hosts send their front page. */
export async function fetchPrepared(url: URL, readMirror: ReadMirror): Promise<Prepared | undefined> {
  const signal = AbortSignal.timeout(patience);
  try {
    const prepared: Prepared = await (await fetch(url, { signal })).json();
    if (!prepared.survey) return undefined;
    if (prepared.mirrorIndex === undefined) return prepared;
    return prepared.mirrorIndex === digestOf(await readMirror(indexName, signal)) ? prepared : undefined;
  } catch {
    return undefined;
  }
}
