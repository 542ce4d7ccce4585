// Sharing, downloading, reloading and working offline.
import { readFileSync } from "node:fs";
import { expect, Playground, stateWith, test } from "./playground.ts";

const stack = {
  "main.tf": 'variable "v" { default = "default" }\nresource "terraform_data" "a" { input = var.v }',
  "terraform.tfvars": 'v = "from-tfvars"',
  "terraform.tfstate": stateWith({ inputs: { a: "from-state" } }),
};

async function saved(app, name) {
  await app.button("Open").click();
  await expect(app.button(`Forget ${name}`)).toBeVisible();
  await app.page.keyboard.press("Escape");
}

test("a link holds the files, and the state and tfvars only when ticked", async ({ app, browser, site }) => {
  await app.visit();
  await app.pickFolder("shop", stack);
  const plain = await app.link();
  const full = await app.link(["Include states and plans", "Include tfvars and variable values"]);

  const other = new Playground(await browser.newPage({ serviceWorkers: "block" }), site);
  await other.visit(plain);
  await expect(other.entry("terraform_data.a")).toContainText('input = "default"');
  await expect(other.tree.locator(".node")).toHaveText(["main.tf", "planlens.left-out.json"]);
  await expect(other.plan.getByText("It was made without terraform.tfstate, terraform.tfvars")).toBeVisible();
  await other.page.goto(full);
  await expect(other.entry("terraform_data.a")).toContainText('"from-state" → "from-tfvars"');
  await other.page.close();
});

test("a link that is cut short says so", async ({ app }) => {
  await app.visit();
  const link = await app.link();
  await app.page.goto(link.slice(0, -200));
  await expect(app.notice).toContainText("The link is damaged or cut short");
  await expect(app.headline).toBeVisible();
});

test("a link of format 1 opens", async ({ app, site }) => {
  await app.visit(site.url + readFileSync(new URL("formats/link-1.txt", import.meta.url), "utf8").trim());
  await expect(app.entry("terraform_data.a")).toContainText('"from-state" → "given"');
  await expect(app.plan.locator(".flags")).toContainText("-target=terraform_data.a");
});

test("work stored in format 1 opens", async ({ app }) => {
  await app.visit();
  await app.page.evaluate(async () => {
    const files = new Map([["main.tf", new TextEncoder().encode('output "kept" { value = terraform.workspace }')]]);
    const lists = { varFiles: [], targets: [], excludes: [], replace: [] };
    const settings = { root: "", state: "", workspace: "old", mode: "normal", vars: {}, ...lists };
    const project = { id: "1", name: "old", files, kinds: new Map(), settings, dropped: [], keepsDropped: false };
    const opening = indexedDB.open("planlens");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const transaction = opening.result.transaction("work", "readwrite");
    transaction.objectStore("work").put({ version: 1, project }, "project 1");
    transaction.objectStore("work").put([{ id: "1", name: "old", savedAt: 0 }], "index");
    await new Promise((resolve) => transaction.addEventListener("complete", resolve));
    history.replaceState(null, "");
  });
  await app.page.reload();
  await expect(app.entry("kept")).toContainText('"old"');
});

test("a download opens again with its options", async ({ app }) => {
  await app.visit();
  await app.openExample("A plan applies once");
  const { name, bytes } = await app.download();
  await app.openExample("A refactor with moved");
  await app.pickFiles({ [name]: bytes });
  await expect(app.tree.getByRole("heading")).toHaveText("applies-once");
  await expect(app.headline).toContainText("1 to add");
});

test("work survives a reload and opening something else, until it is forgotten", async ({ app }) => {
  await app.visit();
  await app.replaceText('output "mine" { value = 1 }');
  await saved(app, "web-tier");
  await app.page.reload();
  await expect(app.editor).toHaveText('output "mine" { value = 1 }');

  await app.openExample("A refactor with moved");
  await app.button("Open").click();
  await app.button(/^web-tier/).click();
  await expect(app.entry("mine")).toBeVisible();

  app.page.on("dialog", (dialog) => dialog.accept());
  await app.button("Open").click();
  await app.button("Forget web-tier").click();
  await expect(app.button("Forget web-tier")).toBeHidden();
  await app.page.reload();
  await expect(app.editor).toContainText("app_port");
});

test("a dropped state, and what is simulated from it, is stored only on request", async ({ app }) => {
  await app.visit();
  await app.pickFolder("shop", stack);
  await app.button("Simulate apply").click();
  await expect(app.headline).toContainText("No changes");
  await saved(app, "shop");
  await app.page.reload();
  await expect(app.plan).toContainText("Not kept in this browser: simulated.tfstate, terraform.tfstate");
  await expect(app.tree.locator(".node")).toHaveText(["main.tf", "terraform.tfvars"]);

  await app.pickFiles({ "terraform.tfstate": stack["terraform.tfstate"] });
  await app.page.getByLabel("Keep states and plans in this browser").check();
  await expect(app.entry("terraform_data.a")).toContainText("from-state");
  await app.page.reload();
  await expect(app.entry("terraform_data.a")).toContainText("from-state");
});

test.describe("with its service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("every request is a GET of one of the site's own files, and after one visit there is none", async ({
    app,
    site,
  }) => {
    await app.visit();
    await expect(app.page.getByText("Ready to work offline.")).toBeVisible();
    await app.pickFolder("shop", stack);
    await app.button("Simulate apply").click();
    await app.link();
    expect(site.requests.filter(({ method, found }) => method !== "GET" || !found)).toEqual([]);
    const precached = site.requests.slice(site.requests.findIndex(({ path }) => path === "service-worker.js"));
    const shards = precached.map(({ path }) => path).filter((path) => path.endsWith(".bin"));
    expect(shards.length).toBeGreaterThan(10);
    expect(shards).toEqual(shards.toSorted());

    site.close();
    await app.page.reload();
    await app.pickFolder("offline", { "main.tf": 'resource "openstack_networking_network_v2" "a" { name = "a" }' });
    await expect(app.entry("openstack_networking_network_v2.a").locator(".grade")).toContainText("predicted");
  });
});
