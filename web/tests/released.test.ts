// What users have stored opens whole. The files in formats/ are never written again: the first release made those
// of version 1, but for the bundle that lacks files.
import { readFileSync } from "node:fs";
import { expect, type Playground, test } from "./playground.ts";

const stored = (name: string) => readFileSync(new URL(`formats/${name}`, import.meta.url));

/** Between them, these projects set every option but the mode, and each option shows in the plan. */
const projects: Record<string, (app: Playground) => Promise<void>> = {
  async options(app) {
    await expect(app.entry("terraform_data.all")).toContainText(
      '"stored" → "prod large typed img-1 123456789012 vpc-1 named"',
    );
    await expect(app.entry("terraform_data.replaced")).toContainText("as requested");
    await expect(app.headline).toContainText("1 to add, 1 to change, 1 to destroy");
  },
  async comparison(app) {
    await expect(app.entry("terraform_data.a")).toContainText('"old" → "new"');
    await expect(app.headline).toContainText("0 to add, 1 to change, 0 to destroy");
  },
};

/** Fills the page's IndexedDB from JSON, in which $map and $bytes stand for a Map and a Uint8Array. */
async function fillStore(records: string) {
  const revived = JSON.parse(records, (_, value) => {
    if (value?.$map) return new Map(Object.entries(value.$map));
    return value?.$bytes === undefined ? value : new TextEncoder().encode(value.$bytes);
  });
  const opening = indexedDB.open("planlens");
  await new Promise((resolve) => opening.addEventListener("success", resolve));
  const transaction = opening.result.transaction("work", "readwrite");
  const entries = Array.isArray(revived) ? revived : Object.entries(revived);
  for (const [key, value] of entries) transaction.objectStore("work").put(value, key);
  await new Promise((resolve) => transaction.addEventListener("complete", resolve));
  history.replaceState(null, "");
}

for (const [name, expectItsPlan] of Object.entries(projects)) {
  test(`a link of version 1 opens: ${name}`, async ({ app, site }) => {
    await app.visit(site.url + stored(`link-1-${name}.txt`).toString().trim());
    await expectItsPlan(app);
  });

  test(`a download of version 1 opens: ${name}`, async ({ app }) => {
    await app.visit();
    await app.pickFiles({ [`${name}.zip`]: stored(`download-1-${name}.zip`) });
    await expectItsPlan(app);
  });

  test(`a project that the browser kept in version 1 opens: ${name}`, async ({ app }) => {
    await app.visit();
    await app.page.evaluate(fillStore, stored(`stored-1-${name}.json`).toString());
    await app.page.reload();
    await expectItsPlan(app);

    expect(await app.stored()).not.toContain('"version":1');
    await app.page.reload();
    await expectItsPlan(app);
  });
}

test("a project of version 1 opens though there is no room to migrate it", async ({ app, page }) => {
  await app.visit();
  await page.evaluate(fillStore, stored("stored-1-options.json").toString());
  await page.addInitScript(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await page.reload();
  await projects.options(app);
  expect(await app.stored()).toContain('"version":1');
});

/** It has a title, a symbolic link, and settings for a root that is not open. */
async function expectTwoRoots(app: Playground) {
  await expect(app.tree.getByRole("heading")).toHaveText("Two roots");
  await expect(app.entry("terraform_data.a")).toContainText('"plain small"');
  await app.tree.getByTitle("dev/tier.tf").click();
  await app.replaceText('locals { tier = "gold" }');
  await app.page.getByLabel("Root module").selectOption("prod");
  await expect(app.entry("terraform_data.a")).toContainText('"stored" → "gold large"');
}

test("a link of version 2 opens", async ({ app, site }) => {
  await app.visit(site.url + stored("link-2-roots.txt").toString().trim());
  await expectTwoRoots(app);
});

test("a download of version 2 opens", async ({ app }) => {
  await app.visit();
  await app.pickFiles({ "roots.zip": stored("download-2-roots.zip") });
  await expectTwoRoots(app);
});

test("a project that the browser kept in version 2 opens, with what can be undone", async ({ app }) => {
  await app.visit();
  await app.page.evaluate(fillStore, stored("stored-2-roots.json").toString());
  await app.page.reload();
  await expectTwoRoots(app);
  await app.button("Undo: Deleted dev/notes.md").click();
  await expect(app.editor).toContainText("brought back");
});

test("a bundle of version 1 opens with its state, variables and flags", async ({ app }) => {
  await app.visit();
  await app.pickFiles({ "bundle.zip": stored("bundle-1.zip") });
  await expect(app.entry("terraform_data.web")).toContainText("serve --size 3");
  await expect(app.entry("terraform_data.secret")).toContainText("as requested");
  await expect(app.headline).toContainText("2 to add, 1 to change, 2 to destroy");
});

test("a bundle of version 1 that lacks files says which", async ({ app }) => {
  await app.visit();
  await app.pickFiles({ "bundle.zip": stored("bundle-1-left-out.zip") });
  await expect(app.plan).toContainText("It was made without terraform.tfvars, the state");
});
