import type { Caller } from "../client/connection.ts";
import type { Fetcher } from "../client/fetching.ts";
import { type Fetch, mirrorAt, type ReadMirror } from "../client/mirror.ts";

export const mirrorIn = (folder: URL | undefined, get?: Fetch): ReadMirror =>
  folder ? mirrorAt(folder, get) : async () => undefined;

/**
 * Makes calls with a fetcher other than the connection's own. Each embed can then have its own mirror, and the engine
 * is free for the others while one waits for a download. An edit does not stop a download, which the next plan needs too.
 */
export function callerWith(fetcher: Fetcher, call: Caller["call"]): Caller {
  const { signal } = new AbortController();
  return {
    call: (method, params, files = new Map()) => call(method, params, fetcher.beside(files)),
    callWithShards: (method, params, files) =>
      fetcher.complete((fetching) => call(method, { ...params, ...fetching }, fetcher.beside(files)), signal),
  };
}
