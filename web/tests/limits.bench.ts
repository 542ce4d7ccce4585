// Prints how long each input that would explode takes to meet its limit.
import { engineIn, limitCases } from "./limit-cases.ts";
import { expect, test } from "./playground.ts";

for (const { name, files, limit } of limitCases()) {
  test(name, async ({ page, site }) => {
    const { preview } = await engineIn(page, site);
    await preview({ "main.tf": "" });
    const start = performance.now();
    const { isPlanned, diagnostics } = await preview(files);
    console.log(`${name}: ${((performance.now() - start) / 1000).toFixed(1)} s`);
    expect(isPlanned).toBe(!limit);
    if (limit) expect(diagnostics[0].detail).toContain(`the limit on ${limit}`);
  });
}
