// What an embed shows, as the manual describes it.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { strToU8, zipSync } from "fflate";
import { embedOf, fenced, fetched, replaceText, runaway, test } from "./embedding.ts";
import { largePlan, visitEachTab } from "./large-plan.ts";
import { stateWith } from "./playground.ts";

test("the loader is under 10 kB gzipped, and the engine waits until an embed is near", async ({ host, site }) => {
  expect(gzipSync(readFileSync(new URL("../../dist/embed.js", import.meta.url))).length).toBeLessThan(10_000);
  const embed = await host(embedOf('output "a" { value = 1 }', 'class="far"'));
  await embed.page().waitForLoadState("networkidle");
  expect(site.requests.map(({ path }) => path)).toEqual(["embed.js"]);
  await embed.scrollIntoViewIfNeeded();
  await expect(embed.locator(".entry")).toContainText("a is added");
});

test("the manual's example plans, is edited and reset, fires events and never moves the page", async ({
  host,
  page,
  site,
}) => {
  site.refuses = (path) => path === "embed.js";
  await host(fenced("html"));
  const position = () => page.locator("#after").evaluate((element) => element.offsetTop);
  const withoutScript = await position();
  site.refuses = () => false;

  const embed = await host(fenced("html"));
  await expect(embed.locator(".entry")).toContainText('"bar"');
  expect(await position()).toBe(withoutScript);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  expect(fetched(site, "embed-editor")).toBe(false);

  await embed.evaluate((element) => {
    window.events = [];
    for (const type of ["plan", "error"]) {
      element.addEventListener(type, ({ detail }) =>
        events.push([type, detail.view?.outputs[0].name, detail.diagnostics.length]),
      );
    }
  });
  await embed.locator("pre").click();
  await replaceText(embed, 'locals { region = "eu" }\noutput "r" { value = local.regoin }');
  await embed.getByRole("button", { name: /^Change to/ }).click();
  await expect(embed.locator(".entry")).toContainText('"eu"');
  expect(await page.evaluate(() => events)).toEqual([
    ["error", undefined, 1],
    ["plan", "r", 0],
  ]);

  await embed.getByRole("button", { name: "Reset" }).click();
  await expect(embed.locator(".entry")).toContainText('"bar"');
  expect(await position()).toBe(withoutScript);
});

test("files come from the blocks of any highlighter", async ({ host }) => {
  const line = (name) => [`output "${name}" {`, "value = 1 &gt; 0", "}"];
  const each = (name, draw, between = "") =>
    line(name)
      .map((text, i) => draw(text, i + 1))
      .join(between);
  const embed = await host(`<plan-lens view="outputs" files="a.tf">
    <div><button>Copy</button><pre><code>${each("shiki", (text) => `<span class="line">${text}</span>`, "\n")}</code></pre></div>
    <pre><code>${each("prism", (text) => `<span class="token-line">${text}<br></span>`)}</code></pre>
    <pre><code>${each("expressive", (text, n) => `<div><div class="gutter">${n}</div><div class="code">${text}</div></div>`)}</code></pre>
    <table><tr><td class="linenos"><pre>1\n2\n3</pre></td><td><pre>${line("pygments").join("\n")}</pre></td></tr></table>
    <table><tr><td><pre><span class="lnt">1\n</span></pre></td><td><pre>${line("chroma").join("\n")}</pre></td></tr></table>
    <pre># names.tf\noutput "names" { value = join(" ", fileset(".", "*")) }</pre>
    <div hidden data-file="terraform.tfstate"><pre>${stateWith({ outputs: { old: "x" } })}</pre></div>
  </plan-lens>`);
  await expect(embed.locator(".address")).toHaveText([
    "old",
    "chroma",
    "expressive",
    "names",
    "prism",
    "pygments",
    "shiki",
  ]);
  await expect(embed.locator(".entry", { hasText: "names" })).toContainText(
    "a.tf main-2.tf main-3.tf main-4.tf main-5.tf names.tf",
  );
});

test("src takes a manifest or a zip, with a state and vars", async ({ host, page }) => {
  const main = 'variable "v" { type = list(string) }\nresource "terraform_data" "a" { input = var.v[0] }';
  const attributes = `state="s.json" vars='{"v": ["new"]}'`;
  await host(
    `<plan-lens src="m/files.json" ${attributes}></plan-lens><plan-lens src="m.zip" ${attributes}></plan-lens><plan-lens src="gone.json"></plan-lens>`,
    {
      "m/files.json": '{"files": ["example/main.tf"]}',
      "m/example/main.tf": main,
      "m.zip": zipSync({ "main.tf": strToU8(main) }),
      "s.json": stateWith({ inputs: { a: "old" } }),
    },
  );
  const [manifest, zip, gone] = await page.locator("plan-lens").all();
  for (const embed of [manifest, zip]) {
    await expect(embed.locator(".entry")).toContainText('"old" → "new"');
    await expect(embed.locator("pre")).toHaveText(main);
  }
  await expect(gone.getByRole("alert")).toContainText("gone.json could not be fetched (404)");

  await zip.evaluate((element) => element.setAttribute("vars", '{"v": ["newer"]}'));
  await expect(zip.locator(".entry")).toContainText('"old" → "newer"');
});

test("a module's example runs under its registry name", async ({ host }) => {
  const usage = 'module "m" {\n source = "acme/thing/null"\n version = "1.0.0"\n}';
  const embed = await host(embedOf(usage, `src="files.json" modules='{"acme/thing/null": ".."}'`), {
    "files.json": '{"files": ["main.tf"], "root": "usage"}',
    "main.tf": 'resource "terraform_data" "a" {}',
  });
  await expect(embed.locator(".entry")).toContainText("module.m.terraform_data.a will be created");
});

test("an embed shows each view of 1,000 changes, and keeps the focus", async ({ host }) => {
  const files = Object.entries(largePlan).map(([name, text]) => [name, strToU8(text)]);
  const embed = await host('<plan-lens src="large.zip"></plan-lens>', {
    "large.zip": zipSync(Object.fromEntries(files)),
  });
  await visitEachTab(embed);
  await embed.getByRole("button", { name: "Back to the list" }).press("Enter");
  await expect(embed.getByRole("tabpanel", { name: "Changes" })).toBeFocused();
});

test("an earlier version is simulated first, and the playground opens on the same plan", async ({ host, context }) => {
  const resource = (name) => `<pre>resource "terraform_data" "a" { triggers_replace = "${name}" }</pre>`;
  const embed = await host(
    `<plan-lens before="old" files="old/main.tf main.tf">${resource("v1")}${resource("v2")}</plan-lens>`,
  );
  await expect(embed.locator(".entry")).toContainText('"v1" → "v2"');
  const [playground] = await Promise.all([context.waitForEvent("page"), embed.getByText("Open in playground").click()]);
  await expect(playground.locator(".entry")).toContainText('"v1" → "v2"');
});

test("it follows the host's dark mode, and survives being removed, added and refilled", async ({ host, page }) => {
  const embed = await host(embedOf('output "a" { value = 1 }', "editable"));
  await expect(embed.locator(".embed")).toHaveCSS("color-scheme", "light");
  await page.evaluate(() => document.body.classList.add("dark"));
  await expect(embed.locator(".embed")).toHaveCSS("color-scheme", "dark");
  await embed.evaluate((element) => element.setAttribute("theme", "light"));
  await expect(embed.locator(".embed")).toHaveCSS("color-scheme", "light");

  await embed.getByRole("button", { name: "Edit" }).click();
  await replaceText(embed, 'output "edited" { value = 1 }');
  await embed.evaluate(async (element) => {
    element.remove();
    await new Promise(requestAnimationFrame);
    document.querySelector("main").append(element);
  });
  await expect(embed.locator(".entry")).toContainText("edited");
  await embed.evaluate((element) => {
    element.innerHTML = '<pre>output "refilled" { value = 1 }</pre>';
  });
  await expect(embed.locator(".entry")).toContainText("refilled");
});

test("twenty embeds share one worker, and a runaway does not hold up the others", async ({ host, page }) => {
  await page.setViewportSize({ width: 600, height: 10_000 });
  const others = Array.from({ length: 19 }, (_, index) => embedOf(`output "o${index}" { value = ${index} }`));
  await host(embedOf(runaway) + others.join(""));
  await expect(page.locator(".entry")).toHaveCount(19, { timeout: 60_000 });
  await expect.poll(() => page.workers().length).toBe(1);
});

test("an iframe shows a shared link", async ({ host, page, site }) => {
  const fragment = readFileSync(new URL("formats/link-1.txt", import.meta.url), "utf8").trim();
  await host(`<iframe title="Plan" width="700" height="600" src="${site.url}embed.html?editable${fragment}"></iframe>`);
  const frame = page.frameLocator("iframe");
  await expect(frame.locator(".entry")).toContainText('"from-state" → "given"');
  await frame.getByRole("button", { name: "Edit" }).click();
  await expect(frame.getByRole("textbox")).toContainText('variable "v"');
});
