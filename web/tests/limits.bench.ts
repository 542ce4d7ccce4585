// Prints how long each input that would explode takes to meet its limit, and the memory that the wasm then has.
import { watchMemoryOf } from "../../scripts/bench/memory.ts";
import { engineIn, limitCases } from "./limit-cases.ts";
import { expect, test } from "./playground.ts";

for (const { name, files, limit } of limitCases()) {
  test(name, async ({ page, site }) => {
    const { preview } = await engineIn(page, site);
    await preview({ "main.tf": "" });
    const megabytes = await watchMemoryOf(page.workers()[0]);
    const start = performance.now();
    const { isPlanned, diagnostics } = await preview(files);
    const seconds = (performance.now() - start) / 1000;
    console.log(`${name}: ${seconds.toFixed(1)} s, ${(await megabytes()).toFixed(0)} MB`);
    expect(isPlanned).toBe(!limit);
    if (limit) expect(diagnostics[0].detail).toContain(`the limit on ${limit}`);
  });
}
