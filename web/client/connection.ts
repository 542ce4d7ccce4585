import { Fetcher } from "./fetching.ts";
import type { Progress, Reply } from "./messages.ts";
import type { ReadMirror } from "./mirror.ts";
import type { Calls, Diagnostic } from "./model.ts";
import type { Platform, Thread } from "./platform.ts";

/**
 * All that the engine should hold. A name that starts with a slash is hidden from configurations.
 * Contents are compared by identity, so never change one in place.
 */
export type Files = ReadonlyMap<string, Uint8Array>;

/** The engine failed, or was cancelled. The next call gets a new one. */
export class EngineStopped extends Error {
  get diagnostic(): Diagnostic {
    return { severity: "error", summary: "The engine stopped", detail: `${this.message}.` };
  }
}

export class Cancelled extends EngineStopped {}

type Answer = Exclude<Reply, { progress: Progress }>;

/** Whatever takes calls for an engine. */
export type Caller = Pick<Connection, "call" | "callWithShards">;

/** Calls the engine in a worker, in order, and sends it only the files that changed. */
export class Connection {
  #platform: Platform;
  #module: WebAssembly.Module | undefined;
  #thread: Thread | undefined;
  #threadHasModule = false;
  #sent: Files = new Map();
  #fetcher: Fetcher;
  #queue: Promise<unknown> = Promise.resolve();
  #cancellation = new AbortController();
  #onReply: (reply: Answer) => void = () => {};
  /** Is told how far a review has come. */
  onProgress?: (progress: Progress) => void;

  /** The worker starts while the engine is compiled. */
  static async open(platform: Platform, readMirror?: ReadMirror): Promise<Connection> {
    const connection = new Connection(platform, readMirror);
    try {
      connection.#thread = connection.#spawn();
      connection.#module = await platform.compile();
    } catch (error) {
      connection.#endThread();
      throw error;
    }
    return connection;
  }

  private constructor(platform: Platform, readMirror?: ReadMirror) {
    this.#fetcher = new Fetcher(platform.readShard, readMirror);
    this.#platform = platform;
  }

  /** Without files, the engine keeps those that it has. */
  call<M extends keyof Calls>(method: M, params: Calls[M]["params"], files?: Files): Promise<Calls[M]["result"]> {
    return this.#enqueue((signal) => this.#exchange(signal, method, params, files));
  }

  /** Makes a call that may name pack shards or modules that the engine lacks, fetches them and calls again. */
  callWithShards<M extends "preview" | "review" | "plan" | "whole" | "inspect" | "simulate">(
    method: M,
    params: Calls[M]["params"],
    files: Files,
  ): Promise<Calls[M]["result"]> {
    return this.#enqueue((signal) =>
      this.#fetcher.complete((fetching) => this.#exchange(signal, method, { ...params, ...fetching }, files), signal),
    );
  }

  /** Rejects every call that has not been answered. Only ending the worker can stop an evaluation. */
  cancel(): void {
    this.#cancellation.abort(new Cancelled("It was cancelled"));
    this.#cancellation = new AbortController();
    this.#queue = Promise.resolve();
    this.#endThread();
  }

  #enqueue<T>(task: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const { signal } = this.#cancellation;
    const done = this.#queue.then(() => task(signal));
    this.#queue = done.catch(() => {});
    return done;
  }

  async #exchange<M extends keyof Calls>(
    signal: AbortSignal,
    method: M,
    params: Calls[M]["params"],
    files: Files = this.#sent,
  ): Promise<Calls[M]["result"]> {
    signal.throwIfAborted();
    const wanted = this.#fetcher.beside(files);
    const request = {
      module: this.#threadHasModule ? undefined : this.#module,
      stored: [...wanted].filter(([name, bytes]) => this.#sent.get(name) !== bytes),
      removed: [...this.#sent.keys()].filter((name) => !wanted.has(name)),
      method,
      params: JSON.stringify(params),
    };
    const reply = await new Promise<Answer>((resolve) => {
      this.#onReply = resolve;
      this.#thread ??= this.#spawn();
      this.#thread.send(request);
      this.#sent = wanted;
      this.#threadHasModule = true;
    });
    signal.throwIfAborted();
    if ("crash" in reply) throw new EngineStopped(reply.crash);
    const { result, failure } = JSON.parse(new TextDecoder().decode(reply.json));
    if (failure) throw new EngineStopped(failure);
    return result;
  }

  #spawn(): Thread {
    const thread = this.#platform.spawn((reply) => {
      if (thread !== this.#thread) return;
      if ("progress" in reply) return this.onProgress?.(reply.progress);
      this.#onReply(reply);
      if ("crash" in reply) this.#endThread();
    });
    return thread;
  }

  #endThread(): void {
    this.#thread?.terminate();
    this.#thread = undefined;
    this.#threadHasModule = false;
    this.#sent = new Map();
    this.#onReply({ crash: "Its worker was ended" });
  }
}
