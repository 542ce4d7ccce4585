// The review of a whole repository: on the page, in the HTML report and through createEngine.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { strToU8, zipSync } from "fflate";
import { createEngine } from "planlens";
import { filesBelow } from "../../scripts/binary.ts";
import { projectRoot } from "../../scripts/commands.ts";
import { Checkout, gitEnvironment } from "./checkout.ts";
import { expect, expectAccessible, test, textOfLink, textOfZip } from "./playground.ts";

const backend = (key) => `terraform {\n  backend "s3" { key = "${key}" }\n}\n`;
const database = (version) => `variable "size" {}
resource "terraform_data" "db" {
  input            = { size = var.size, password = sensitive("hunter2") }
  triggers_replace = "${version}"
}`;
const call = 'module "db" {\n  source = "../modules/db"\n  size = var.size\n}\n';
const single = (name, input) => `${backend(name)}resource "terraform_data" "${name}" { input = ${input} }\n`;
// It has enough lines to be known again after an edit.
const renamed = (input) => `${single("renamed", input)}locals {\n  one = 1\n  two = 2\n  three = 3\n}\n`;

const before = {
  "app/main.tf": `${backend("app")}variable "size" {}\n${call}`,
  "app/prod.tfvars": 'size = "large"',
  "app/staging.tfvars": 'size = "small"',
  "modules/db/main.tf": database("only-in-the-base"),
  "legacy/main.tf": single("legacy", 1),
  "network/main.tf": single("network", '"10.0.0.0/16"'),
  "old-name/main.tf": renamed(1),
};
const edits = {
  "modules/db/main.tf": database("</script><img src=x>"),
  "app/prod.tfvars": 'size = "huge"',
  "legacy/main.tf": null,
  "old-name/main.tf": null,
  "new-name/main.tf": renamed(1),
};
const after = Object.fromEntries(Object.entries({ ...before, ...edits }).filter(([, text]) => text !== null));

/** A branch whose base has moved on, with one root that reads an edited file only through a link. */
function checkOut(app) {
  const checkout = new Checkout(join(app.scratch, "infra"));
  const linked = {
    "dns/main.tf": single("dns", '{ ttl = local.ttl, code = filemd5("built.zip") }'),
    "dns/common.tf": { target: "../common/locals.tf" },
  };
  const start = checkout.commit({
    ...before,
    ...linked,
    ".gitignore": "*.zip\nmine.tfvars",
    "common/locals.tf": "locals { ttl = 60 }",
  });
  checkout.commit({ "network/main.tf": single("network", '"merged meanwhile"') });
  checkout.git("switch", "--create", "feature", start);
  checkout.git("gc", "--prune=now");
  checkout.commit(edits);
  checkout.write({ "common/locals.tf": "locals { ttl = 300 }", "app/mine.tfvars": 'size = "tiny"' });
  return { checkout, start };
}

const rowsOf = (page) => page.locator(".roots tbody th");
const reviewOf = (app) => app.page.getByRole("region", { name: "Review", exact: true });

test("a dropped checkout is reviewed against a branch, and each root opens in the editor", async ({
  app,
  page,
  site,
}) => {
  const { start } = checkOut(app);
  await app.visit();
  await app.drop([join(app.scratch, "infra")]);
  await expect(page.getByLabel("Root module").locator("option")).toContainText(["app", "dns", "network", "new-name"]);
  await expect(page.getByLabel("Root module")).not.toContainText("modules/db");
  const scripts = () => site.requests.filter(({ path }) => /^assets\/.*\.js$/.test(path)).length;
  const loaded = scripts();

  await app.button("A branch or a commit…").click();
  await page.getByLabel("Branch, tag or commit").fill("nowhere");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert").filter({ hasText: 'no revision "nowhere"' })).toBeVisible();
  expect(scripts()).toBe(loaded + 1);
  await page.getByLabel("Branch, tag or commit").fill("");
  await expectAccessible(page);
  await app.button("main the default branch").click();

  const review = reviewOf(app);
  await expect(rowsOf(page)).toHaveText(["app", "legacy", "dns", "new-name"]);
  await expect(review).toContainText(`${start.slice(0, 7)}, where HEAD left main`);
  await expect(review.locator(".part", { hasText: "Destroyed or replaced" })).toContainText(
    /module.db.terraform_data.db.*terraform_data.legacy/,
  );
  await expect(review).toContainText("60 -> 300");
  await expect(review).not.toContainText(/merged meanwhile|hunter2|read by no root|mine|error/);
  await expectAccessible(page);

  await review.getByRole("button", { name: "app (prod)" }).click();
  await expect(page.getByRole("region", { name: "app (prod)" })).toContainText('"large" → "huge"');
  await app.button("Open in the editor").click();
  await expect(app.entry("module.db.terraform_data.db")).toContainText('"large" → "huge"');
  await page.getByLabel("Environment").selectOption("staging");
  await expect(app.plan).not.toContainText("huge");
  await page.getByLabel("Root module").selectOption("new-name");
  await expect(app.headline).toContainText("No changes");
  await app.replaceText(renamed(2));
  await expect(app.entry("terraform_data.renamed")).toContainText("1 → 2");

  await app.button("Review all roots").click();
  await expect(review).toContainText("1 -> 2");
  await page.setViewportSize({ width: 390, height: 844 });
  await expectAccessible(page);

  for (const text of [textOfZip((await app.download()).bytes), textOfLink(await app.link()), await app.stored()]) {
    expect(text).toContain("ttl = 300");
    expect(text).not.toMatch(/\.git\/|only-in-the-base|legacy/);
  }
});

test("a picked or zipped checkout is compared with a commit as it is", async ({ app, page }) => {
  const { checkout } = checkOut(app);
  checkout.commit({ "dns/common.tf": "locals { ttl = 60 }", "common/locals.tf": null });
  const [zip] = app.write({ "zipped.zip": zipSync({ zipped: filesBelow(checkout.path) }) });
  await app.visit();
  for (const [name, open] of [
    ["infra", () => app.pick("A folder…", checkout.path)],
    ["zipped", () => app.drop([zip])],
  ]) {
    await open();
    await expect(app.tree.getByRole("heading")).toHaveText(name);
    await app.button("Compare").click();
    await page.getByLabel("Start where the branches parted").uncheck();
    await app.button("Review").click();
    await expect(reviewOf(app)).toContainText('"merged meanwhile" -> "10.0.0.0/16"');
  }
});

const below = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const zipOf = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));

test("two folders or two zips are reviewed, and can be swapped", async ({ app, page }) => {
  await app.visit();
  app.write({ ...below("old", before), ...below("new", after) });
  await app.drop(["new", "old"].map((name) => join(app.scratch, name)));
  await expect(reviewOf(app)).toContainText("new compared with old");
  await expect(page.getByRole("row", { name: /legacy/ })).toContainText("removed root");
  await app.button("Swap").click();
  await expect(page.getByRole("row", { name: /legacy/ })).toContainText("new root");

  await app.drop(app.write({ "v9.zip": zipOf(below("repo-a", before)), "v10.zip": zipOf(after) }));
  await expect(reviewOf(app)).toContainText("v10 compared with v9");
  await expect(rowsOf(page)).toHaveText(["app", "legacy", "new-name"]);
  await page.getByLabel("Plan every root").check();
  await expect(page.getByRole("row", { name: /network/ })).toContainText("no changes");
});

test("a review says how far it is, and plans nothing in vain while it lacks a shard", async ({ app, page }) => {
  await app.visit();
  await page.evaluate(() => {
    window.shown = [];
    const note = () => {
      const text = document.querySelector(".review-progress")?.textContent;
      if (text && text !== shown.at(-1)) shown.push(text);
    };
    new MutationObserver(note).observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  const revision = (name) => ({
    "a/main.tf": `${backend("a")}resource "openstack_networking_network_v2" "a" { name = "${name}" }`,
    "b/main.tf": `${backend("b")}resource "github_team" "b" { name = "${name}" }`,
  });
  app.write({ ...below("old", revision("one")), ...below("new", revision("two")) });
  await app.drop(["new", "old"].map((name) => join(app.scratch, name)));
  await expect(rowsOf(page)).toHaveCount(2);
  await expect(reviewOf(app)).not.toContainText("inferred");
  expect(await page.evaluate(() => shown)).toEqual(["Root 1 of 2: a", "Root 2 of 2: b"]);
});

test("a root and its modules are one project, which can be compared with a zip", async ({ app, page }) => {
  await app.visit();
  const root = (size) => `module "db" {\n  source = "../db"\n  size = ${size}\n}`;
  app.write({ "live/main.tf": root(2), "db/main.tf": database("v1") });
  await app.drop(["live", "db"].map((name) => join(app.scratch, name)));
  await expect(app.entry("module.db.terraform_data.db")).toContainText("will be created");

  await app.button("Compare").click();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), app.button("An earlier zip…").click()]);
  await chooser.setFiles(app.write({ "then.zip": zipOf({ "live/main.tf": root(1), "db/main.tf": database("v1") }) }));
  await expect(reviewOf(app)).toContainText("1 -> 2");
  await app.button("Editor").click();
  await expect(app.entry("module.db.terraform_data.db")).toContainText("1 → 2");
  await page.getByLabel("Compare with").selectOption("");
  await expect(app.entry("module.db.terraform_data.db")).toContainText("will be created");

  await app.tree.getByTitle("db/main.tf").click();
  await app.button("Plan this folder").click();
  await expect(app.problems).toContainText("size");
});

test("the report has every root, and JavaScript gets what the command prints", async ({ app, browser }) => {
  test.slow();
  const checkout = new Checkout(join(app.scratch, "infra"));
  const base = checkout.commit(before);
  checkout.write(edits);
  const report = join(app.scratch, "review.html");
  const review = (...flags) => {
    const command = ["run", "./engine/cmd/planlens", `-chdir=${checkout.path}`, "review", "-base-ref=HEAD", ...flags];
    return execFileSync("go", command, { cwd: projectRoot, env: gitEnvironment, encoding: "utf8" });
  };
  const [markdown, document] = [review("-markdown", `-html=${report}`), JSON.parse(review("-json"))];

  const engine = await createEngine();
  const result = await engine.review({ files: after, before, base });
  const summary = await engine.review({ files: after, before, summary: true, all: true });
  await expect(engine.review({ files: after })).rejects.toThrow('review needs the option "before"');
  await expect(engine.review({ files: after, before, root: "app" })).rejects.toThrow('no option "root"');
  await engine.dispose();
  const comparable = ({ roots }) => roots.map(({ plan, ...root }) => [root, plan?.resource_changes]);
  expect(comparable(result.review)).toEqual(comparable(document));
  expect(result.markdown).toBe(markdown);
  expect(JSON.stringify([result.view, markdown])).not.toContain("hunter2");
  expect(summary.markdown).not.toContain("huge");
  expect(summary.review.roots.find(({ path }) => path === "network").status).toBe("unchanged");

  expect(readFileSync(report, "utf8")).not.toContain("hunter2");
  const page = await (await browser.newContext()).newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  await page.goto(pathToFileURL(report).href);
  await expect(rowsOf(page)).toHaveText(["app", "legacy", "new-name"]);
  await expect(page.getByRole("main")).toContainText("</script><img src=x>");
  const prod = page.getByRole("button", { name: "app (prod)" });
  await prod.click();
  await page.getByRole("tab", { name: "Graph" }).click();
  await expectAccessible(page);
  // In Firefox, goBack waits for a load that going back within a page does not bring.
  await page.evaluate(() => history.back());
  await expect(prod).toBeFocused();
  expect(faults).toEqual([]);
  await page.context().close();
});
