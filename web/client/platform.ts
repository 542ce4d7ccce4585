import type { Reply, Request } from "./messages.ts";

/** What differs between a browser and Node. */
export interface Platform {
  compile(): Promise<WebAssembly.Module>;
  readShard(name: string, signal: AbortSignal): Promise<Uint8Array>;
  spawn(onReply: (reply: Reply) => void): Thread;
}

export interface Thread {
  send(request: Request): void;
  terminate(): void;
}
