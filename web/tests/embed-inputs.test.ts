// An embed plans what its page says, or says why it cannot.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { strToU8, zipSync } from "fflate";
import { projectRoot } from "../../scripts/commands.ts";
import { embedOf, fetched, test } from "./embedding.ts";
import { mirrorOf, zipOf } from "./mirrors.ts";
import { ownPack } from "./own-pack.ts";
import { stateWith } from "./playground.ts";

test.use({ viewport: { width: 900, height: 8000 } });

const pre = (...texts) => texts.map((text) => `<pre>${text}</pre>`).join("");
const replacing = (value) => `resource "terraform_data" "a" { triggers_replace = ${value} }`;
const embedsOf = (page) => page.locator("plan-lens").all();

test("each attribute is a property too, also before the element is defined", async ({ host, page }) => {
  await page.addInitScript(
    (blocks) => {
      // This is what React and Vue do.
      window.create = () => {
        const element = Object.assign(document.createElement("plan-lens"), { innerHTML: blocks });
        const values = { before: "old", files: ["old/main.tf", "main.tf"], vars: { v: 2 }, editable: "" };
        return Object.assign(element, values);
      };
      window.early = create();
    },
    pre(replacing(1), `variable "v" {}\n${replacing("var.v")}`),
  );
  await host("");
  await page.evaluate(() => document.body.append(early, create()));
  for (const embed of await embedsOf(page)) {
    await expect(embed.locator(".entry")).toContainText("1 → 2");
    await expect(embed.getByRole("button", { name: "Edit" })).toBeVisible();
  }
  const unreflected = await page.evaluate(() => {
    const element = document.createElement("plan-lens");
    return element.constructor.observedAttributes.filter((name) => {
      const property = name.replace(/-(.)/, (_, letter) => letter.toUpperCase());
      element[property] = "x";
      const isSet = element.getAttribute(name) === "x" && element[property] === (name === "editable" || "x");
      element[property] = null;
      return !isSet || element.hasAttribute(name);
    });
  });
  expect(unreflected).toEqual([]);
  await page.evaluate(() => {
    early.before = undefined;
    early.before(document.createElement("hr"));
  });
  await expect(page.locator("hr + plan-lens .entry")).toContainText("will be created");
});

test("vars arrive as JSON, in the embed and in the playground", async ({ host, context }) => {
  const code = `variable "v" {}\nvariable "n" {}\nvariable "text" { type = list(number) }\nvariable "raw" {}
    output "o" { value = "\${length(var.v)} \${var.n == null} \${var.text[0]} \${length(var.raw[0])}" }`;
  const embed = await host(embedOf(code, `vars='{"v": ["a", "b"], "n": null, "text": "[7]", "raw": ["\${x}"]}'`));
  await expect(embed.locator(".entry")).toContainText('"2 true 7 4"');
  const [playground] = await Promise.all([context.waitForEvent("page"), embed.getByText("Open in playground").click()]);
  await expect(playground.locator(".entry")).toContainText('"2 true 7 4"');
});

test("what would plan something else than it seems to is an error", async ({ host, page, site }) => {
  const main = replacing(1);
  const cases = [
    [embedOf(main, 'before="old"'), '"before" names "old", and no configuration file is in that folder'],
    [embedOf(main, 'before="./"'), "which is the root module itself"],
    [embedOf(main, 'src="files.json"'), 'with no name would replace the main.tf of "src"'],
    [`<plan-lens files="a.tf ./a.tf">${pre(main, "")}</plan-lens>`, "Two code blocks are named ./a.tf"],
    [`<plan-lens>${pre(main, "# main.tf\n")}</plan-lens>`, "Two code blocks are named main.tf"],
    [embedOf(main, 'files="main.tf old/main.tf"'), "names old/main.tf, and there is no code block for it"],
    [`<plan-lens state="s.json">${pre(main, "# terraform.tfstate\n{}")}</plan-lens>`, "give a state. Keep one"],
    [`<plan-lens state="s.json" before="old">${pre(main, `# old/a.tf\n${main}`)}</plan-lens>`, "gives both"],
    [embedOf(main, `vars='["a"]'`), '"vars" must be a JSON object'],
    [embedOf(main, `modules='{"a/b/c": 1}'`), '"modules" must be a JSON object'],
  ];
  await host(cases.map(([html]) => html).join(""), {
    "files.json": '{"files": ["main.tf"], "root": ""}',
    "main.tf": main,
    "s.json": stateWith({}),
  });
  for (const [index, [, message]] of cases.entries()) {
    await expect(page.locator("plan-lens").nth(index).getByRole("alert")).toContainText(message);
  }
  await expect(page.getByText("Try again")).toHaveCount(0);
  expect(fetched(site, ".wasm")).toBe(false);
});

test("a title or a first line names a block", async ({ host }) => {
  const embed = await host(`<plan-lens>
    <pre># example.com\noutput "names" { value = join(" ", [for name in fileset(".", "*") : split(".", name)[0]]) }
      output "text" { value = trimspace(templatefile("boot.tftpl", { n = 1 })) }</pre>
    <figure><figcaption><span class="title">starlight.tf</span></figcaption><pre></pre></figure>
    <div><div class="codeBlockTitle_Ktv7">docusaurus.tf</div><div><pre></pre></div></div>
    <div><div class="codeBlockTitle_Ktv7">Some words</div><div><pre></pre></div></div>
    <div class="highlight"><span class="filename">mkdocs.tf</span><pre></pre></div>
    <div class="vp-code-group"><div class="tabs"><label>tab-1.tf</label><label>tab-2.tf</label></div>${pre("", "")}</div>
    <pre># boot.tftpl\n#!/bin/sh \${n}</pre>
    <pre>// terraform.tfstate\n${stateWith({})}</pre>
  </plan-lens>`);
  await expect(embed.locator(".entry")).toContainText([
    '"boot docusaurus main-4 main mkdocs starlight tab-1 tab-2 terraform"',
    '"#!/bin/sh 1"',
  ]);
});

test("modules hold for the earlier version, each embed has its mirror, and the root is the playground's", async ({
  host,
  page,
}) => {
  const call = (value) => `module "m" {\n source = "acme/thing/null"\n version = "1.0.0"\n v = ${value}\n}`;
  const module = (name) => ({ "main.tf": `variable "v" {}\nresource "terraform_data" "${name}" { input = var.v }` });
  const mirrored = (name) =>
    Object.entries(mirrorOf({ "acme/thing/null 1.0.0": module(name) })).map(([path, file]) => [
      `${name}/${path}`,
      file,
    ]);
  await host(
    `<plan-lens src="files.json" before="old" files="old/main.tf main.tf" modules='{"acme/thing/null": ".."}'>${pre(call(1), call(2))}</plan-lens>
    ${embedOf(call(1), 'mirror="one/modules"')}${embedOf(call(1), 'mirror="two/modules/"')}
    <plan-lens src="repository.zip"></plan-lens>`,
    {
      "files.json": '{"files": ["main.tf"], "root": "usage"}',
      ...module("own"),
      ...Object.fromEntries([...mirrored("one"), ...mirrored("two")]),
      "repository.zip": zipOf({
        "app/main.tf": module("called")["main.tf"],
        "envs/prod/main.tf": 'module "app" {\n source = "../../app"\n v = 1\n}',
      }),
    },
  );
  const [upgrade, one, two, repository] = await embedsOf(page);
  await expect(upgrade.locator(".entry")).toContainText(/module.m.terraform_data.own.*1 → 2/);
  await expect(one.locator(".entry")).toContainText("module.m.terraform_data.one");
  await expect(two.locator(".entry")).toContainText("module.m.terraform_data.two");
  await expect(repository.locator(".entry")).toContainText("module.app.terraform_data.called");
});

test("an iframe shows a link's plan file and packs, hides secrets, and follows its fragment", async ({
  page,
  site,
}) => {
  const link = (files, manifest = {}) => {
    const all = { ...files, ".planlens.json": strToU8(JSON.stringify({ version: 1, settings: {}, ...manifest })) };
    const zip = zipSync(Object.fromEntries(Object.entries(all).map(([path, bytes]) => [`shop/${path}`, bytes])));
    return `${site.url}embed.html?editable#zip=${Buffer.from(zip).toString("base64url")}`;
  };
  const plan = readFileSync(
    join(projectRoot, "engine/internal/plan/planfile/testdata/recorded/terraform-1.5.7/plan.json"),
  );
  expect(String(plan)).toContain("hunter2");
  await page.goto(link({ "out.json": plan, "main.tf": strToU8("") }, { inspected: "out.json" }));
  const updated = page.locator(".entry", { hasText: "terraform_data.updated" }).first();
  await updated.locator('.head[aria-expanded="false"]').click();
  await expect(updated).toContainText("(sensitive value)");
  await expect(page.getByRole("tablist", { name: "Files" })).toHaveCount(0);

  await page.goto(
    link({
      "main.tf": strToU8(ownPack.main),
      "own.pack": ownPack.pack(),
      "out.json": plan,
      "v1.json": strToU8(stateWith({})),
    }),
  );
  await expect(page.locator(".entry .grade")).toContainText("9.9.9");
  await expect(page.getByRole("tablist", { name: "Files" }).getByRole("tab")).toHaveText(["main.tf"]);
  expect(site.requests.filter(({ path }) => path === "embed.html")).toHaveLength(1);
  expect(fetched(site, "planlens-prepared")).toBe(false);
});
