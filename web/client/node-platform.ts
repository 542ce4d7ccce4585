import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import type { Reply } from "./messages.ts";
import { mirrorAt, type ReadMirror } from "./mirror.ts";
import type { Platform } from "./platform.ts";

/** The folder holds planlens.wasm, node-worker.js and packs/. */
export function nodePlatform(folder: URL): Platform {
  return {
    compile: async () => WebAssembly.compile(await readFile(new URL("planlens.wasm", folder))),
    readShard: (name) => readFile(new URL(`packs/${name}`, folder)),
    spawn(onReply) {
      // The caller's own flags, such as --input-type, could keep the worker from starting.
      const worker = new Worker(new URL("node-worker.js", folder), { execArgv: [] });
      worker.on("error", (error) => onReply({ crash: error.message }));
      worker.on("message", (reply: Reply) => {
        if (!("progress" in reply)) worker.unref();
        onReply(reply);
      });
      // An idle engine does not keep the process alive.
      worker.unref();
      return {
        send(request) {
          worker.ref();
          worker.postMessage(request);
        },
        terminate: () => void worker.terminate(),
      };
    },
  };
}

export function nodeMirror(folder: string): ReadMirror {
  if (/^https?:/.test(folder)) return mirrorAt(new URL(folder));
  const url = folder.startsWith("file:") ? new URL(folder) : pathToFileURL(folder);
  return (name) => readFile(new URL(name, url));
}
