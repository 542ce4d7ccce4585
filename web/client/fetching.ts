import type { Files } from "./connection.ts";
import { Mirror, type ReadMirror } from "./mirror.ts";
import type { Fetching, Outcome } from "./model.ts";
import type { Platform } from "./platform.ts";

const storedShard = (name: string) => `/shards/${name}`;

/** Fetches the pack shards and the modules that the engine asks for, and keeps them for later calls. */
export class Fetcher {
  #readShard: Platform["readShard"];
  #shards = new Map<string, Uint8Array>();
  #failedShards = new Set<string>();
  #mirror: Mirror | undefined;
  #underWay = new Map<string, Promise<void> | undefined>();

  constructor(readShard: Platform["readShard"], readMirror?: ReadMirror) {
    this.#readShard = readShard;
    this.#mirror = readMirror && new Mirror(readMirror);
  }

  /** Whether something could not be had that another try might bring. */
  get hasFailed(): boolean {
    return this.#failedShards.size > 0 || Object.values(this.#mirror?.params.failed ?? {}).some(Boolean);
  }

  /** Adds what has been fetched to the files that the engine should hold. */
  beside(files: Files): Files {
    const all = new Map([...files, ...(this.#mirror?.files ?? [])]);
    for (const [name, bytes] of this.#shards) all.set(storedShard(name), bytes);
    return all;
  }

  /** Makes a call, fetches what it lacks and makes it again. */
  async complete<Result extends Pick<Outcome, "missingShards" | "missingFromMirror">>(
    call: (fetching: Fetching) => Promise<Result>,
    signal: AbortSignal,
  ): Promise<Result> {
    const ask = (fetched: boolean) => {
      const shards = Object.fromEntries([...this.#shards.keys()].map((name) => [name, storedShard(name)]));
      return call({ shards, fetched, mirror: this.#mirror?.params });
    };
    this.#mirror?.forgetFailures();
    // Each round may find more: a module calls further ones, and a unit's dependency comes before the unit.
    for (let hasFailed = false; ; ) {
      const outcome = await ask(hasFailed);
      const { missingFromMirror, missingShards } = outcome;
      if (missingFromMirror) {
        await this.#fetchEach(missingFromMirror, (name) => this.#mirror?.fetch(name, signal));
      } else if (missingShards) {
        await this.#fetchEach(missingShards, (name) => this.#fetchShard(name, signal));
        hasFailed ||= missingShards.some((name) => !this.#shards.has(name));
      } else return outcome;
    }
  }

  /** Calls that lack the same file at the same time share one download. */
  async #fetchEach(names: string[], fetch: (name: string) => Promise<void> | undefined): Promise<void> {
    for (const name of names.filter((name) => !this.#underWay.has(name))) {
      this.#underWay.set(
        name,
        fetch(name)?.finally(() => this.#underWay.delete(name)),
      );
    }
    await Promise.all(names.map((name) => this.#underWay.get(name)));
  }

  async #fetchShard(name: string, signal: AbortSignal): Promise<void> {
    try {
      if (!this.#shards.has(name)) this.#shards.set(name, await this.#readShard(name, signal));
      this.#failedShards.delete(name);
    } catch {
      // For a shard that cannot be had, the engine infers and warns.
      this.#failedShards.add(name);
    }
  }
}
