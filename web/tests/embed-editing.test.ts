// Typing in an embed.
import { expect } from "@playwright/test";
import { strToU8, zipSync } from "fflate";
import { embedOf, holdBack, replaceText, test } from "./embedding.ts";
import { zipOf } from "./mirrors.ts";

test("a click puts the caret there, and keys reach the editor while it loads and never the site", async ({
  host,
  page,
}) => {
  const release = await holdBack(page, /embed-editor/);
  const code = (word) => `output "first" { value = 1 }\n\noutput "second" { value = "a${word}" }`;
  const lines = code("<b>z</b>").split("\n");
  const embed = await host(
    `${embedOf(lines.map((line, index) => `<span class="ln">${index + 1}</span>${line}`).join("\n"), "editable")}
    <plan-lens editable src="a.zip"></plan-lens>`,
    { "a.zip": zipOf({ "main.tf": `${code("z").replaceAll("\n", "\r\n")}\r\n` }) },
  );
  await page.evaluate(() => {
    window.hotkeys = [];
    addEventListener("keydown", ({ key }) => hotkeys.push(key));
    // As sites do, this one leaves text fields alone.
    addEventListener("keydown", (event) => event.target.isContentEditable || event.preventDefault(), true);
  });
  const second = (within) => within.locator(".entry", { hasText: "second" });
  await expect(second(embed)).toContainText('"az"');

  await embed.locator("b").click({ position: { x: 1, y: 5 } });
  await page.keyboard.type("/1");
  await expect(second(embed)).toContainText('"a/1z"');
  release();
  await expect(embed.locator(".cm-content")).toBeFocused();
  await page.keyboard.type("/2");
  await expect(second(embed)).toContainText('"a/1/2z"');

  // Here the code is the embed's own, and the click is past the end of its third line.
  const own = page.locator("plan-lens").last();
  await own.getByRole("textbox").click({ position: { x: 900, y: 62 } });
  await expect(own.locator(".cm-content")).toBeFocused();
  for (const key of ["ArrowLeft", "ArrowLeft", "ArrowLeft", "/"]) await page.keyboard.press(key);
  await expect(second(own)).toContainText('"az/"');
  expect(await page.evaluate(() => hotkeys)).toEqual([]);
});

test("during a slow edit the old plan is marked, and the playground gets the new text", async ({ host, page }) => {
  const embed = await host(
    embedOf('variable "v" {}\noutput "old" { value = var.v }', `editable vars='{"v": "given"}'`),
  );
  await expect(embed.locator(".entry")).toContainText("given");
  await embed.getByRole("button", { name: "Edit" }).click();
  // The plan waits for this shard.
  const release = await holdBack(page, /\.bin$/);
  await replaceText(embed, 'variable "v" {}\nresource "aws_sqs_queue" "fresh" { name = var.v }');
  await expect(embed.locator(".stale .entry")).toContainText("old");
  await expect(embed.getByRole("status")).toHaveText("Planning…");

  const [playground] = await Promise.all([
    page.context().waitForEvent("page"),
    embed.getByText("Open in playground").click(),
  ]);
  await expect(playground.locator(".entry")).toContainText(/aws_sqs_queue.fresh.*"given"/);
  await playground.close();
  release();
  await expect(embed.locator(".entry")).toContainText("aws_sqs_queue.fresh");
  await expect(embed.locator(".stale")).toHaveCount(0);
});

test("an edit reaches the other paths of a file that a zip links to", async ({ host }) => {
  const embed = await host('<plan-lens editable src="a.zip"></plan-lens>', {
    "a.zip": zipSync({
      "main.tf": strToU8('output "o" { value = "${file("a.txt")} ${file("b.txt")}" }'),
      "a.txt": strToU8("old"),
      "b.txt": [strToU8("a.txt"), { os: 3, attrs: 0o120777 << 16 }],
    }),
  });
  await embed.getByRole("button", { name: "Edit" }).click();
  for (const name of ["a.txt", "b.txt"]) {
    await embed.getByRole("tab", { name }).click();
    await replaceText(embed, name);
    await expect(embed.locator(".entry")).toContainText(`"${name} ${name}"`);
  }
});
