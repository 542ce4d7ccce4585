// Reads how much memory the engine's wasm has taken. That never shrinks, so it is also the peak.
import type { Worker } from "@playwright/test";

/** Gives a function that returns the megabytes, once the engine has answered another call. */
export async function watchMemoryOf(worker: Worker | undefined): Promise<() => Promise<number>> {
  if (!worker) throw new Error("The page has no worker.");
  await worker.evaluate(`{
    const resume = Go.prototype._resume;
    Go.prototype._resume = function () { globalThis.memory = this._inst.exports.mem; resume.call(this); };
  }`);
  return () => worker.evaluate<number>("memory.buffer.byteLength / 1e6");
}
