// Plans that other tools wrote, the user's own pack, and the HTML report.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { zipSync } from "fflate";
import { projectRoot } from "../../scripts/commands.ts";
import { largePlan, visitEachTab } from "./large-plan.ts";
import { ownPack } from "./own-pack.ts";
import { expect, test } from "./playground.ts";

const recorded = join(projectRoot, "engine/internal/plan/planfile/testdata/recorded");

const writers = readdirSync(recorded);
if (writers.length === 0) throw new Error(`Nothing is recorded in ${recorded}.`);

for (const writer of writers) {
  test(`a binary plan of ${writer} shows the changes of its JSON`, async ({ app }) => {
    await app.visit();
    const shown = [];
    for (const name of ["plan.tfplan", "plan.json"]) {
      await app.drop([join(recorded, writer, name)]);
      await expect(app.plan.getByRole("heading", { name })).toBeVisible();
      await app.entry("terraform_data.updated").locator('.head[aria-expanded="false"]').click();
      await expect(app.entry("terraform_data.updated")).toContainText("(sensitive value)");
      await expect(app.plan).not.toContainText("hunter2");
      shown.push(await app.plan.locator('.entry:not([data-tone="move"]) .head').allTextContents());
    }
    expect(shown[0]).toEqual(shown[1]);
  });
}

test("a plan in a CI artifact is inspected, and is not stored", async ({ app }) => {
  await app.visit();
  await app.pickFiles({
    "artifact.zip": zipSync({ out: readFileSync(join(recorded, "terraform-1.5.7/plan.tfplan")) }),
  });
  await expect(app.entry("terraform_data.updated")).toBeVisible();
  await app.page.reload();
  await expect(app.tree.getByRole("heading")).toHaveText("web-tier");
});

test("a dropped pack answers for its provider", async ({ app }) => {
  await app.visit();
  await app.pickFolder("shop", { "main.tf": ownPack.main });
  await expect(app.entry("time_static.a").locator(".grade")).toHaveText("inferred");
  await app.pickFiles({ "any-name": ownPack.pack() });
  await expect(app.entry("time_static.a").locator(".grade")).toContainText("9.9.9");
});

function writeReport({ scratch }) {
  const report = join(scratch, "report.html");
  const command = ["run", "./engine/cmd/planlens", `-chdir=${scratch}`, "preview", `-html=${report}`];
  execFileSync("go", command, { cwd: projectRoot, stdio: "pipe" });
  return report;
}

test("the HTML report shows each view of 1,000 changes", async ({ app, browser }) => {
  test.slow();
  app.write(largePlan);
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  await page.goto(pathToFileURL(writeReport(app)).href);
  await visitEachTab(page);
  expect(faults).toEqual([]);
  await page.close();
});

test("the HTML report opens from a file, asks for nothing and keeps markup as text", async ({ app, browser }) => {
  test.slow();
  app.write({
    "main.tf": `resource "terraform_data" "a" {
        input = templatefile("t.tftpl", { secret = sensitive("hunter2") })
      }`,
    "t.tftpl": "</script><img src=x onerror=alert(1)>\nlogin ${secret}\n",
  });
  const report = writeReport(app);
  expect(readFileSync(report, "utf8")).not.toContain("hunter2");

  const context = await browser.newContext();
  const page = await context.newPage();
  const events = [];
  page.on("request", (request) => events.push(request.url()));
  page.on("console", (message) => events.push(message.text()));
  await page.goto(pathToFileURL(report).href);
  await expect(page.getByRole("tabpanel")).toContainText("</script><img src=x onerror=alert(1)>");
  await page.getByRole("tab", { name: "Templates" }).click();
  await expect(page.getByRole("figure", { name: "Result" })).toContainText("login (sensitive value)");
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(page.locator(".box")).toHaveCount(1);
  expect(events.filter((event) => event !== pathToFileURL(report).href)).toEqual([]);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await context.close();
});
