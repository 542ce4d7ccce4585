// What passes between a Connection and its worker. One request is under way at a time.

export interface Request {
  /** Sent with a worker's first request. */
  module?: WebAssembly.Module;
  stored: [name: string, bytes: Uint8Array][];
  removed: string[];
  method: string;
  params: string;
}

/** A review has started on a root. */
export interface Progress {
  done: number;
  total: number;
  root: string;
}

/** Progress comes ahead of the answer. After a crash the worker is of no more use. */
export type Reply = { json: Uint8Array<ArrayBuffer> } | { crash: string } | { progress: Progress };
