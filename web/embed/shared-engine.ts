// The one engine of a page's embeds. It is downloaded when the first of them needs it.
import { signal } from "@preact/signals";
import { browserPlatform } from "../client/browser-platform.ts";
import { type Caller, Connection } from "../client/connection.ts";
import { Fetcher } from "../client/fetching.ts";
import type { Platform } from "../client/platform.ts";
import { type OnProgress, showingProgress } from "../client/progress.ts";
import { callerWith, mirrorIn } from "./caller.ts";
import { takeTurn } from "./turns.ts";

/** The share of the engine that has arrived, for as long as it is being loaded. */
export const download = signal<number>();

async function open(onProgress: OnProgress): Promise<{ connection: Connection; platform: Platform }> {
  const { locate } = await import("bundled-assets").catch(() => {
    // Firefox does not ask for a script again once it has failed.
    throw new Error("one of its scripts did not arrive. Try again, or reload the page");
  });
  const platform = browserPlatform(locate, onProgress);
  return { connection: await Connection.open(platform), platform };
}

let opening: ReturnType<typeof open> | undefined;

function connect(): ReturnType<typeof open> {
  opening ??= showingProgress(download, open).catch((error: Error) => {
    opening = undefined;
    throw new Error(`The engine could not be loaded: ${error.message}.`);
  });
  return opening;
}

/** The first call reports a failure. */
export function preload(): void {
  connect().catch(() => {});
}

/** A shard or a module that takes longer counts as failed. */
const inTime = () => AbortSignal.timeout(60_000);

/** By the mirror's URL. */
const fetchers = new Map<string, Fetcher>();

export function fetcherFor(mirror?: URL): Fetcher {
  const fetcher =
    fetchers.get(String(mirror)) ??
    new Fetcher(
      async (name) => (await connect()).platform.readShard(name, inTime()),
      (name) => mirrorIn(mirror)(name, inTime()),
    );
  fetchers.set(String(mirror), fetcher);
  return fetcher;
}

/** Has the next plan ask at once for what could not be had. */
export function forgetFailures(): void {
  for (const [mirror, fetcher] of fetchers) if (fetcher.hasFailed) fetchers.delete(mirror);
}

/** Takes calls until the signal is aborted. */
export function engineFor(fetcher: Fetcher, signal: AbortSignal): Caller {
  return callerWith(fetcher, async (method, params, files) => {
    const { connection } = await connect();
    return takeTurn(connection, signal, () => connection.call(method, params, files));
  });
}
