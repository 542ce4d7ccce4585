import { fuzzLinks } from "./link-fuzzer.ts";
import { expect, test } from "./playground.ts";

test("a mutated link is refused in words, or opens and can be shared again", () => {
  const { opened, refused } = fuzzLinks(Array(1000).keys());
  expect(Math.min(opened, refused)).toBeGreaterThan(100);
});
