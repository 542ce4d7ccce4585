// A mirror is a folder of remote modules: an index, and a zip for each version. The engine says which of its files it needs.
import type { Mirror as MirrorParams } from "./model.ts";

/** Gives nothing for a file that the mirror does not have. An error's message is a clause that says what went wrong. */
export type ReadMirror = (name: string, signal: AbortSignal) => Promise<Uint8Array<ArrayBuffer> | undefined>;

export const indexName = "index.json";

export type Fetch = (url: URL, init?: RequestInit) => Promise<Response>;

export function mirrorAt(folder: URL, get: Fetch = fetch): ReadMirror {
  return async (name, signal) => {
    // A zip's name changes with its content, and the index's does not.
    const response = await get(new URL(name, folder), {
      signal,
      cache: name === indexName ? "no-cache" : "default",
    }).catch(() => Promise.reject(new Error("the site cannot be reached")));
    // For a missing file some hosts answer 403, and some send their front page.
    const isPage = response.ok && response.headers.get("content-type")?.startsWith("text/html");
    if (isPage || response.status === 404 || response.status === 403) return undefined;
    if (!response.ok) throw new Error(`the site answered ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  };
}

/** A file that could not be had is not asked for again with every key. */
const retryDelay = 5000;

const storedName = (name: string) => `/mirror/${name}`;

/** What a connection has fetched from a mirror. */
export class Mirror {
  #read: ReadMirror;
  #fetched = new Map<string, Uint8Array>();
  #failed = new Map<string, { reason: string; at: number }>();

  constructor(read: ReadMirror) {
    this.#read = read;
  }

  /** The files for the engine to hold. */
  get files(): [name: string, bytes: Uint8Array][] {
    return [...this.#fetched].map(([name, bytes]) => [storedName(name), bytes]);
  }

  get params(): MirrorParams {
    return {
      fetched: Object.fromEntries([...this.#fetched.keys()].map((name) => [name, storedName(name)])),
      failed: Object.fromEntries([...this.#failed].map(([name, { reason }]) => [name, reason])),
    };
  }

  /** Lets the engine ask again for what failed some time ago. */
  forgetFailures(): void {
    for (const [name, { reason, at }] of this.#failed) {
      if (reason !== "" && performance.now() - at > retryDelay) this.#failed.delete(name);
    }
  }

  async fetch(name: string, signal: AbortSignal): Promise<void> {
    try {
      const bytes = await this.#read(name, signal);
      if (bytes) this.#fetched.set(name, bytes);
      else this.#failed.set(name, { reason: "", at: performance.now() });
    } catch (error) {
      if (!signal.aborted) this.#failed.set(name, { reason: (error as Error).message, at: performance.now() });
    }
  }
}
