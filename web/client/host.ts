// Runs the wasm inside a worker.
import "go-runtime";
import type { Reply, Request } from "./messages.ts";

interface Bridge {
  store(name: string, bytes: Uint8Array): void;
  remove(name: string): void;
  /** Gives nothing if the Go runtime ends during the call. */
  call(method: string, params: string): Uint8Array<ArrayBuffer> | undefined;
}

declare const planlens: Bridge;

async function start(module: WebAssembly.Module): Promise<void> {
  const go = new Go();
  // The concurrent collector gets no turn during a long call, and memory runs out.
  go.env = { GODEBUG: "gcstoptheworld=1", GOGC: "200" };
  void go.run(await WebAssembly.instantiate(module, go.importObject));
}

export async function answer(request: Request, send: (reply: Reply, transfer: ArrayBuffer[]) => void): Promise<void> {
  try {
    if (request.module) await start(request.module);
    for (const name of request.removed) planlens.remove(name);
    for (const [name, bytes] of request.stored) planlens.store(name, bytes);
    const json = planlens.call(request.method, request.params);
    if (json) send({ json }, [json.buffer]);
    else send({ crash: "It ran out of memory, or met a fault of its own" }, []);
  } catch (error) {
    const isOverflow = error instanceof RangeError && error.message.includes("stack");
    send({ crash: isOverflow ? "An expression or a value is nested too deeply" : String(error) }, []);
  }
}
