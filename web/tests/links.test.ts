import { strToU8, zipSync } from "fflate";
import { checkLink, fuzzLinks } from "./link-fuzzer.ts";
import { expect, test } from "./playground.ts";

test("a mutated link is refused in words, or opens and can be shared again", () => {
  const { opened, refused } = fuzzLinks(Array(1000).keys());
  expect(Math.min(opened, refused)).toBeGreaterThan(100);
});

const linkWith = (name) =>
  `#zip=${Buffer.from(zipSync({ [name]: strToU8("?"), "p/main.tf": strToU8("") })).toString("base64url")}`;

test("a manifest that is not JSON is refused, and an entry with no name is left out", () => {
  expect(checkLink(linkWith("p/.planlens.json"))).toBe("refused");
  expect(checkLink(linkWith("p/.."))).toBe("opened");
});
