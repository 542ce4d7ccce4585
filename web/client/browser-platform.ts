import type { Reply } from "./messages.ts";
import type { Platform } from "./platform.ts";
import { followDownload, type OnProgress } from "./progress.ts";

/** A worker must come from the page's origin, which a blob does. It can then import from any. */
function startable(url: URL): string | URL {
  if (url.origin === location.origin) return url;
  return URL.createObjectURL(new Blob([`import ${JSON.stringify(url)};`], { type: "text/javascript" }));
}

/** The names to locate are planlens.wasm, the worker's and those in packs/. */
export function browserPlatform(locate: (name: string) => URL, onProgress?: OnProgress): Platform {
  const workerUrl = startable(locate(WORKER_NAME));

  async function get(name: string, signal?: AbortSignal): Promise<Response> {
    const url = locate(name);
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
    return response;
  }

  return {
    async compile() {
      onProgress?.(0);
      const response = await get("planlens.wasm");
      // A download that breaks off fails the compilation too, which reports it.
      if (onProgress) followDownload(response.clone(), onProgress).catch(() => {});
      // Streaming lets the browser cache the compiled code, but needs a type that not every host sends.
      return response.headers.get("content-type") === "application/wasm"
        ? WebAssembly.compileStreaming(response)
        : WebAssembly.compile(await response.arrayBuffer());
    },
    async readShard(name, signal) {
      return new Uint8Array(await (await get(`packs/${name}`, signal)).arrayBuffer());
    },
    spawn(onReply) {
      const worker = new Worker(workerUrl, { type: "module" });
      worker.onmessage = (event: MessageEvent<Reply>) => onReply(event.data);
      worker.onerror = (event) => onReply({ crash: event.message ?? "Its worker could not be loaded" });
      return { send: (request) => worker.postMessage(request), terminate: () => worker.terminate() };
    },
  };
}
