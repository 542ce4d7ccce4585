// Runs the wasm inside a worker.
import "go-runtime";
import type { Reply, Request } from "./messages.ts";

interface Bridge {
  store(name: string, bytes: Uint8Array): void;
  remove(name: string): void;
  /** Gives nothing if the Go runtime ends during the call. */
  call(method: string, params: string): Uint8Array<ArrayBuffer> | undefined;
  onProgress(report: (done: number, total: number, root: string) => void): void;
  /** Collects garbage, if that is soon due. */
  rest(): void;
}

declare const planlens: Bridge;

async function start(module: WebAssembly.Module): Promise<void> {
  const go = new Go();
  // The concurrent collector gets no turn during a long call, and memory runs out.
  go.env = { GODEBUG: "gcstoptheworld=1", GOGC: "200" };
  void go.run(await WebAssembly.instantiate(module, go.importObject));
}

/** The questions that follow an answer come within this many milliseconds. */
const pause = 100;
let resting: ReturnType<typeof setTimeout> | undefined;

export async function answer(request: Request, send: (reply: Reply, transfer: ArrayBuffer[]) => void): Promise<void> {
  clearTimeout(resting);
  try {
    if (request.module) {
      await start(request.module);
      planlens.onProgress((done, total, root) => send({ progress: { done, total, root } }, []));
    }
    for (const name of request.removed) planlens.remove(name);
    for (const [name, bytes] of request.stored) planlens.store(name, bytes);
    const json = planlens.call(request.method, request.params);
    if (!json) return send({ crash: "It ran out of memory, or met a fault of its own" }, []);
    send({ json }, [json.buffer]);
    resting = setTimeout(() => planlens.rest(), pause);
  } catch (error) {
    const isOverflow = error instanceof RangeError && error.message.includes("stack");
    send({ crash: isOverflow ? "An expression or a value is nested too deeply" : String(error) }, []);
  }
}
