// The page's one engine.
import { signal } from "@preact/signals";
import { browserPlatform } from "../client/browser-platform.ts";
import { Connection, type Files } from "../client/connection.ts";
import type { Progress } from "../client/messages.ts";
import type { Calls } from "../client/model.ts";
import { type OnProgress, showingProgress } from "../client/progress.ts";
import { siteMirror } from "./mirror.ts";

/** The share of the engine that has been downloaded, until it is ready or has failed. */
export const loading = signal<number>();

/** How far the latest review has come. */
export const reviewProgress = signal<Progress>();

async function open(onProgress: OnProgress): Promise<Connection> {
  const platform = browserPlatform((name) => new URL(`engine/${name}`, document.baseURI), onProgress);
  const connection = await Connection.open(platform, siteMirror);
  connection.onProgress = (progress) => {
    reviewProgress.value = progress;
  };
  return connection;
}

let opening: Promise<Connection> | undefined;

function connect(): Promise<Connection> {
  opening ??= showingProgress(loading, open).catch((error: Error) => {
    opening = undefined;
    throw new Error(`The engine could not be loaded: ${error.message}`);
  });
  return opening;
}

/** Lets the engine load while the page is drawn. The first call reports a failure. */
export function preload(): void {
  connect().catch(() => {});
}

/** How many calls have been under way for long enough to say so, and to offer a way out. */
export const slowCalls = signal(0);

export async function withEngine<T>(use: (connection: Connection) => Promise<T>): Promise<T> {
  const connection = await connect();
  let isSlow = false;
  const timer = setTimeout(() => {
    isSlow = true;
    slowCalls.value++;
  }, 600);
  try {
    return await use(connection);
  } finally {
    clearTimeout(timer);
    if (isSlow) slowCalls.value--;
  }
}

export function ask<M extends keyof Calls>(method: M, params: Calls[M]["params"], files?: Files) {
  return withEngine((connection) => connection.call(method, params, files));
}

export function cancel(): void {
  // A failure to load is reported by the call that waits for it.
  opening?.then((connection) => connection.cancel()).catch(() => {});
}
