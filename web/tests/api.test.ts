// createEngine, from the built package, in Node and in Chromium.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createEngine } from "planlens";
import { expect, stateWith, test } from "./playground.ts";

let engine;
test.beforeAll(async () => {
  engine = await createEngine();
});
test.afterAll(() => engine.dispose());

const actionsOf = ({ plan }) =>
  Object.fromEntries((plan.resource_changes ?? []).map((c) => [c.address, c.change.actions.join()]));
const outputOf = ({ plan }) => plan.output_changes.o.after;

test("gives the plan JSON and the view", async () => {
  const { plan, view, diagnostics } = await engine.preview({
    files: { "./main.tf": "locals {}", "terraform.tfstate": Buffer.from(stateWith({ outputs: { foo: "bar" } })) },
  });
  expect(diagnostics).toEqual([]);
  expect(plan.output_changes.foo).toMatchObject({ actions: ["delete"], before: "bar" });
  expect(view.outputs).toMatchObject([{ name: "foo", action: "delete" }]);
});

test("compares with earlier files, without all variables", async () => {
  const revision = (size) => ({
    "infra/main.tf": `variable "name" {}
      resource "terraform_data" "same" { input = var.name }
      resource "terraform_data" "edited" { input = ${size} }`,
  });
  const result = await engine.preview({ files: revision(2), before: revision(1), root: "infra", unknownVars: true });
  expect(actionsOf(result)).toEqual({ "terraform_data.edited": "update", "terraform_data.same": "no-op" });
});

test("takes a root, a cwd and a workspace", async () => {
  const files = {
    "envs/a/main.tf": 'output "o" { value = [path.cwd, abspath("x"), terraform.workspace, file("../note")] }',
    "envs/note": "up",
  };
  const result = await engine.preview({ files, root: "envs/a/", cwd: "/home/me/a", workspace: "prod" });
  expect(outputOf(result)).toEqual(["/home/me/a", "/home/me/a/x", "prod", "up"]);
});

test("applies variables in order, reading strings as -var does", async () => {
  const result = await engine.preview({
    files: {
      "main.tf": `variable "a" {}
        variable "b" {}
        variable "list" { type = list(number) }
        variable "any" {}
        output "o" { value = [var.a, var.b, var.list, var.any] }`,
      "late.tfvars": 'a = "file"\nb = "file"',
    },
    varFiles: [{ a: "first", list: "[1, 2]" }, "late.tfvars"],
    vars: { b: "vars", any: { deep: [true, null] } },
  });
  expect(outputOf(result)).toEqual(["file", "vars", [1, 2], { deep: [true, null] }]);
});

test("takes a state, targets, excludes, replace and a mode", async () => {
  const base = {
    files: { "main.tf": 'resource "terraform_data" "a" { input = "a" }\nresource "terraform_data" "b" {}' },
    state: stateWith({ inputs: { a: "a" } }),
  };
  const cases = [
    [{ targets: ["terraform_data.b"] }, { "terraform_data.b": "create" }],
    [{ excludes: ["terraform_data.b"], replace: ["terraform_data.a"] }, { "terraform_data.a": "delete,create" }],
    [{ mode: "destroy" }, { "terraform_data.a": "delete" }],
    [{ mode: "refresh-only" }, {}],
  ];
  const results = await Promise.all(cases.map(([options]) => engine.preview({ ...base, ...options })));
  expect(results.map(actionsOf)).toEqual(cases.map(([, actions]) => actions));
});

test("takes options that are reactive proxies", async () => {
  const reactive = (value) =>
    value && typeof value === "object" ? new Proxy(value, { get: (target, key) => reactive(target[key]) }) : value;
  const files = { "main.tf": 'variable "v" {}\noutput "o" { value = var.v }' };
  const options = { files, vars: { v: { list: [1] } }, targets: [], env: { A: "a" } };
  expect(outputOf(await engine.preview(reactive(options)))).toEqual({ list: [1] });
  expect((await engine.review(reactive({ files, before: {}, env: { A: "a" } }))).review.roots).toHaveLength(1);
});

test("one preview's files do not reach the next", async () => {
  await engine.preview({ files: { "a.tf": 'resource "terraform_data" "a" {}' } });
  const result = await engine.preview({ files: { "b.tf": 'resource "terraform_data" "b" {}' } });
  expect(actionsOf(result)).toEqual({ "terraform_data.b": "create" });
});

test("bad input gives diagnostics, and the next preview works", async () => {
  const good = { "main.tf": 'output "o" { value = 1 }' };
  const bad = [
    { files: { "main.tf": "\noutput {" } },
    { files: { "main.tf": `locals { a = ${"(".repeat(100_000)}1${")".repeat(100_000)} }` } },
    { files: good, state: "{" },
    { files: good, targets: ["not an address"] },
    { files: good, packs: [new Uint8Array(3)] },
    { files: good, root: "elsewhere" },
    { files: good, root: "../up" },
    { files: good, varFiles: ["gone.tfvars"] },
  ];
  for (const options of bad) {
    const { plan, diagnostics } = await engine.preview(options);
    expect([plan, diagnostics[0]?.severity], JSON.stringify(options).slice(0, 200)).toEqual([undefined, "error"]);
  }
  expect(outputOf(await engine.preview({ files: good }))).toBe(1);
});

test("refuses unknown options, options of the wrong type, and use after dispose", async () => {
  await expect(createEngine({ asets: "." })).rejects.toThrow('no option "asets"');
  await expect(engine.preview({ files: {}, target: [] })).rejects.toThrow('no option "target"');
  await expect(engine.preview({ files: {}, targets: "a.b" })).rejects.toThrow('"targets" must be an array');
  await expect(engine.preview({ files: {}, sampleAccount: "yes" })).rejects.toThrow("must be true or false");
  await expect(engine.preview({ files: {}, modules: { a: 1 } })).rejects.toThrow('"modules" must be an object');
  await expect(engine.preview({ files: {}, mode: "apply" })).rejects.toThrow("one of normal, destroy, refresh-only");
  await expect(engine.preview({ files: {}, showSensitive: true })).rejects.toThrow('no option "showSensitive"');
  await expect(engine.preview({})).rejects.toThrow('"files"');

  const other = await createEngine();
  const pending = other.preview({ files: {} });
  await other.dispose();
  await expect(pending).rejects.toThrow("cancelled");
  await expect(other.preview({ files: {} })).rejects.toThrow("disposed");
});

test("the example in the manual runs, and an engine that is not disposed lets Node end", () => {
  const manual = readFileSync(new URL("../../docs/api.md", import.meta.url), "utf8");
  const [, code, printed] = manual.match(/```js\n(.*?)```.*?```text\n(.*?)```/s);
  const input = code.replace("await engine.dispose();", "");
  expect(
    execFileSync(process.execPath, ["--input-type=module"], {
      input,
      encoding: "utf8",
      env: { ...process.env, FORCE_COLOR: "0" },
    }),
  ).toBe(printed);
});

test("a browser gives the plan that Node gives, and fetches only the shards that it uses", async ({ page, site }) => {
  const options = { files: { "main.tf": 'resource "aws_vpc" "a" { cidr_block = "10.0.0.0/16" }' } };
  site.pages = { "blank.html": "<!doctype html>" };
  await page.goto(`${site.url}blank.html`);
  const inBrowser = await page.evaluate(async (options) => {
    const { createEngine } = await import("./engine/browser.js");
    return (await createEngine()).preview(options);
  }, options);
  const inNode = await engine.preview(options);

  expect(inBrowser.view.rows).toMatchObject([{ address: "aws_vpc.a", grade: "predicted" }]);
  expect(inBrowser.plan.resource_changes).toEqual(inNode.plan.resource_changes);
  const shards = site.requests.filter(({ path }) => path.endsWith(".bin"));
  expect(shards.length).toBeLessThanOrEqual(3);
});
