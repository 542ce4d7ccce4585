// planlens-prepare, and what a reader of a prepared site downloads.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { filesBelow } from "../../scripts/binary.ts";
import { projectRoot } from "../../scripts/commands.ts";
import { embedOf, fetched, holdBack, replaceText } from "./embedding.ts";
import { writeFiles } from "./installing.ts";
import { mirrorOf } from "./mirrors.ts";
import { stateWith } from "./playground.ts";
import { serveSite, subPath } from "./site.ts";

const { bin } = JSON.parse(readFileSync(join(projectRoot, "package.json"), "utf8"));

function prepare(...args) {
  const command = ["--liftoff-only", join(projectRoot, bin["planlens-prepare"]), ...args];
  return spawnSync(process.execPath, command, { encoding: "utf8" });
}

function siteWith(files, { hasPackage = true } = {}) {
  const folder = test.info().outputPath("site");
  mkdirSync(folder, { recursive: true });
  if (hasPackage) cpSync(join(projectRoot, "dist"), join(folder, "planlens"), { recursive: true });
  writeFiles(folder, files);
  return folder;
}

const pageOf = (body, script = "../planlens/embed.js") =>
  `<!doctype html><meta charset="utf-8"><script type="module" src="${script}"></script>${body}`;

test.use({ viewport: { width: 900, height: 4000 } });

test("a reader who only reads gets under 300 kB, no engine and no secret, and the first edit loads it", async ({
  page,
}) => {
  const webTier = filesBelow(join(projectRoot, "web/examples/web-tier"));
  const secret = `variable "password" { sensitive = true }
    resource "terraform_data" "db" { input = "é &amp; \${var.password}" }`;
  const module = (name) => mirrorOf({ "acme/net/any 1.0.0": { "main.tf": `resource "terraform_data" "${name}" {}` } });
  const examples = [
    embedOf(`\n${secret}`, `editable vars='{"password": "hunter2-secret"}' state="s.json"`),
    `<plan-lens src="${subPath}web-tier/files.json"></plan-lens>`,
    embedOf('output "o" { value = [][0] }', 'expect-error="Invalid index"'),
    embedOf('module "net" {\nsource = "acme/net/any"\n}', 'mirror="../modules"'),
  ];
  const folder = siteWith({
    // An editor on Windows saved this page.
    "guide/index.html": `\ufeff${pageOf(examples.join("\n"))}`.replaceAll("\n", "\r\n"),
    "guide/s.json": stateWith({}),
    "web-tier/files.json": JSON.stringify({ files: Object.keys(webTier) }),
    ...Object.fromEntries(Object.entries(webTier).map(([path, bytes]) => [`web-tier/${path}`, bytes])),
    ...module("first"),
    "planlens/engine/planlens-prepared/0123456789abcdef0123456789abcdef.json": "of an earlier run",
  });
  expect(prepare(`--base=${subPath}`, folder)).toMatchObject({
    status: 0,
    stderr: "",
    stdout: `Prepared 4 examples in ${folder}.\n`,
  });
  const written = Object.values(filesBelow(join(folder, "planlens/engine/planlens-prepared")));
  expect(written).toHaveLength(4);
  expect(written.join()).not.toContain("hunter2");

  const site = await serveSite(pathToFileURL(`${folder}/`));
  await page.goto(`${site.url}guide/`);
  const [first, large, failing, mirrored] = await page.locator("plan-lens").all();
  await expect(first.locator(".entry")).toContainText("(sensitive value)");
  await expect(large.locator(".entry", { hasText: "aws_launch_configuration" }).first()).toContainText("replaced");
  await large.getByRole("tab", { name: "Graph" }).click();
  await expect(failing.getByRole("alert")).toContainText("Invalid index");
  await expect(mirrored.locator(".entry")).toContainText("terraform_data.first");
  await page.waitForLoadState("networkidle");
  expect(site.requests.filter(({ found }) => !found)).toEqual([]);
  expect(page.workers()).toEqual([]);
  // The server compresses nothing.
  const sizes = await page.evaluate(() => performance.getEntries().map((entry) => entry.encodedBodySize ?? 0));
  const total = sizes.reduce((sum, size) => sum + size);
  expect(total).toBeGreaterThan(100_000);
  expect(total).toBeLessThan(300_000);
  expect(fetched(site, ".wasm")).toBe(false);

  const release = await holdBack(page, /\.wasm$/);
  await first.getByRole("button", { name: "Edit" }).click();
  await replaceText(first, 'variable "password" {}\noutput "typed" { value = 1 }');
  await expect(first.getByRole("progressbar")).toBeVisible();
  await expect(first.locator(".stale .entry")).toContainText("terraform_data.db");
  release();
  await expect(first.locator(".entry")).toContainText("typed");
  await first.getByRole("button", { name: "Reset" }).click();
  await expect(first.locator(".entry")).toContainText("terraform_data.db");

  // What has changed since the command ran is planned afresh.
  writeFiles(folder, { ...module("second"), "guide/s.json": stateWith({ inputs: { gone: "x" } }) });
  await page.reload();
  await expect(first.locator(".summary")).toContainText("1 to destroy");
  await expect(mirrored.locator(".entry")).toContainText("terraform_data.second");
  site.close();
});

test("it fails on each example that has rotted, and names its page and place", () => {
  const bad = 'variable "name" { default = 1 }\noutput "o" { value = var.nmae }';
  const folder = siteWith({
    "a.html": pageOf(`${embedOf("")}<h2>Moving <a href="#moving">#</a></h2>${embedOf(bad)}`),
    "b/c.html": pageOf(
      embedOf('output "o" { value = 1 }', "expect-error") +
        embedOf(bad, 'expect-error="Invalid index"') +
        embedOf(bad, 'expect-error before="old"') +
        embedOf(bad, "expect-error") +
        '<plan-lens src="/docs/gone.zip"></plan-lens>',
    ),
  });
  const { status, stderr } = prepare(folder);
  expect(status).toBe(1);
  expect(stderr.split("\n\n")).toEqual([
    expect.stringMatching(/^a.html, example 2, under "Moving":\n {2}main.tf:2:22: .*"nmae"/),
    'b/c.html, example 1:\n  It has the attribute "expect-error", and plans without an error.',
    expect.stringMatching(
      /^b\/c.html, example 2:\n {2}It expects an error with "Invalid index", and has another.\n {2}main.tf:2/,
    ),
    expect.stringMatching(/^b\/c.html, example 3:\n {2}The attribute "before" names "old"/),
    expect.stringMatching(/^b\/c.html, example 5:\n {2}\/docs\/gone.zip could not be fetched \(404\).*--base/),
    "5 of 7 examples failed.\n",
  ]);
});

test("a site that loads the embed from another origin names a folder for its plans", async ({ page }) => {
  const host = await serveSite();
  const pageWith = (attributes) => pageOf(embedOf('output "a" { value = 1 }', attributes), `${host.url}embed.js`);
  const folder = siteWith({ "index.html": pageWith("") }, { hasPackage: false });
  expect(prepare(folder)).toMatchObject({ status: 1, stderr: expect.stringContaining('in the attribute "prepared"') });
  expect(prepare(join(folder, "none"))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("There is no folder"),
  });
  writeFiles(folder, { "index.html": pageWith('prepared="plans"') });
  expect(prepare(folder).status).toBe(0);

  const site = await serveSite(pathToFileURL(`${folder}/`));
  await page.goto(site.url);
  await expect(page.locator(".entry")).toContainText("a is added");
  expect(fetched(host, ".wasm")).toBe(false);
  for (const server of [site, host]) server.close();
});
