// A worker's stack is smaller than Node's or Go's, so only Chromium shows that the limits come first.
import { engineIn, limitCases } from "./limit-cases.ts";
import { expect, test } from "./playground.ts";

const harmless = { "main.tf": 'output "a" { value = [for a in range(3) : a] }' };

// Each of these takes seconds to use up a budget, and counts in a worker as it does in Go. The benchmark runs them.
const isSlow = ({ name, limit = "" }) =>
  !["nested-loops", "a-string-doubled"].includes(name) &&
  (name.startsWith("loops-") || /the work of|the elements in all/.test(limit));

test("an input that would explode meets a limit, and the next preview works", async ({ page, site }) => {
  const { preview } = await engineIn(page, site);
  for (const { name, files, limit } of limitCases().filter((each) => !isSlow(each))) {
    const error = { detail: expect.stringContaining(`the limit on ${limit}`), range: expect.any(Object) };
    expect.soft(await preview(files), name).toMatchObject({ isPlanned: !limit, diagnostics: limit ? [error] : [] });
    expect.soft(await preview(harmless), `after ${name}`).toEqual({ isPlanned: true, diagnostics: [] });
  }
});

test("a state or a pack that is too large is refused, and the next preview works", async ({ page, site }) => {
  const { engine, preview } = await engineIn(page, site);
  const details = await engine.evaluate(async (engine, files) => {
    const past = (mebibytes) => new Uint8Array(mebibytes * 2 ** 20 + 1);
    const results = [
      await engine.preview({ files, packs: [past(64)] }),
      await engine.preview({ files, state: past(128) }),
    ];
    return results.map(({ diagnostics }) => diagnostics[0].detail);
  }, harmless);
  expect(details).toEqual([expect.stringContaining("limit on a pack"), expect.stringContaining("limit on a state")]);
  expect(await preview(harmless)).toEqual({ isPlanned: true, diagnostics: [] });
});
