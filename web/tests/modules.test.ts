// Remote modules in the page, the embed and createEngine: from a site's mirror, and from the user.
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { createEngine } from "planlens";
import { mirrorLicences } from "../../scripts/mirror.ts";
import { mirrorOf, zipOf } from "./mirrors.ts";
import { expect, test } from "./playground.ts";
import { choose } from "./transfers.ts";

const net = (version) => ({
  "main.tf": `module "queue" { source = "acme/queue/any" }
    resource "terraform_data" "net" { input = "net ${version}" }`,
});
const mirror = mirrorOf({
  "acme/net/any 1.0.0": net("one"),
  "acme/net/any 2.0.0": net("two"),
  "acme/queue/any 1.0.0": { "main.tf": 'resource "aws_sqs_queue" "a" { name = "a" }' },
  "acme/unused/any 1.0.0": { "main.tf": "" },
});
const call = (version, source = "acme/net/any") => `module "net" {\nsource = "${source}"\nversion = "${version}"\n}`;
const fromMirror = (site) => site.requests.map(({ path }) => path).filter((path) => path.startsWith("modules/"));

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("the page takes what it needs from the mirror, and keeps it for offline", async ({ app, site }) => {
    site.pages = mirror;
    await app.visit();
    await app.pickFolder("shop", { "main.tf": call("~> 1.0") });
    await expect(app.entry("terraform_data.net")).toContainText("net one");
    await expect(app.entry("aws_sqs_queue.a").locator(".grade")).toContainText("predicted");
    await expect(app.page.getByText("Ready to work offline.")).toBeVisible({ timeout: 90_000 });
    expect(fromMirror(site)).toEqual(["modules/index.json", "modules/net-1.0.0.zip", "modules/queue-1.0.0.zip"]);

    site.close();
    await app.page.reload();
    await expect(app.entry("terraform_data.net")).toContainText("net one");
    await app.replaceText(call("2.0.0"));
    await expect(app.plan).toContainText("the site cannot be reached");
  });
});

test("with no mirror, the page asks for a module's folder or zip, for that version alone", async ({ app }) => {
  const add = async (button, path) => {
    const [chooser] = await Promise.all([app.page.waitForEvent("filechooser"), app.button(button).click()]);
    await choose(chooser, path);
  };
  await app.visit();
  await app.pickFolder("shop", { "main.tf": call("1.0.0") });
  await expect(app.button("Add zip for acme/net/any 1.0.0")).toBeVisible();
  const { violations } = await new AxeBuilder({ page: app.page }).include(".missing-modules").analyze();
  expect(violations).toEqual([]);
  await add("Add zip for acme/net/any 1.0.0", app.write({ "wrong.zip": zipOf({ "README.md": "" }) }));
  await expect(app.notice).toContainText("has no .tf or .tofu file at its top");
  await add(
    "Add zip for acme/net/any 1.0.0",
    app.write({ "net.zip": zipOf({ "net-1.0.0/main.tf": net("one")["main.tf"] }) }),
  );
  await expect(app.entry("terraform_data.net")).toContainText("net one");

  app.write({ "main.tf": 'resource "terraform_data" "queue" {}' }, "queue");
  await add("Add folder for acme/queue/any", join(app.scratch, "queue"));
  await expect(app.entry("terraform_data.queue")).toBeVisible();
  await expect(app.plan.locator(".missing-modules")).toBeHidden();

  await app.replaceText(call("2.0.0", "acme/net/any//modules/inner"));
  app.write({ "main.tf": 'resource "terraform_data" "inner" {}' }, "inner");
  await add("Add folder for acme/net/any//modules/inner 2.0.0", join(app.scratch, "inner"));
  await expect(app.entry("terraform_data.inner")).toBeVisible();
});

test("an embed shows a version bump from the mirror beside its script", async ({ app, site }) => {
  site.pages = {
    ...mirror,
    "docs/page.html": `<!doctype html><script type="module" src="../embed.js"></script>
      <plan-lens before="old" files="old/main.tf main.tf"><pre>${call("1.0.0")}</pre><pre>${call("2.0.0")}</pre></plan-lens>`,
  };
  await app.page.goto(`${site.url}docs/page.html`);
  await expect(app.page.locator("plan-lens .entry", { hasText: "terraform_data.net" })).toContainText(
    '"net one" → "net two"',
  );
});

test("createEngine reads a mirror, and refuses a zip that is not the one listed", async ({ app }) => {
  app.write({ ...mirror, "modules/net-2.0.0.zip": mirror["modules/net-1.0.0.zip"] });
  const engine = await createEngine({ mirror: join(app.scratch, "modules") });
  try {
    const planOf = async (version) => (await engine.preview({ files: { "main.tf": call(version) } })).plan;
    expect((await planOf("1.0.0")).resource_changes).toHaveLength(2);
    expect((await planOf("2.0.0")).planlens.undecided[0].cause).toContain("does not have the checksum");
  } finally {
    await engine.dispose();
  }
});

test("a release carries each module's licence, and no module without one", ({ app }) => {
  app.write(mirrorOf({ "a/b/c 1.0.0": { "LICENSE.md": "terms", NOTICE: "credit", "license.tf": "code" } }), "good");
  expect([...mirrorLicences(join(app.scratch, "good/modules"))]).toEqual([["a/b/c 1.0.0", "terms\n\ncredit"]]);
  app.write(mirrorOf({ "a/b/c 1.0.0": { NOTICE: "credit" } }), "bad");
  expect(() => mirrorLicences(join(app.scratch, "bad/modules"))).toThrow("a/b/c 1.0.0 has no licence file");
});

test("a review takes each revision's version from the mirror", async ({ app }) => {
  app.write(mirror);
  const engine = await createEngine({ mirror: join(app.scratch, "modules") });
  const { markdown } = await engine.review({
    before: { "main.tf": call("1.0.0") },
    files: { "main.tf": call("2.0.0") },
  });
  await engine.dispose();
  expect(markdown).toContain('"net one" -> "net two"');
});
