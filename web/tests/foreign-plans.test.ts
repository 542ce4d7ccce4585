// What only the plans of Terraform and OpenTofu have, and what they lack.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { projectRoot } from "../../scripts/commands.ts";
import { expect, test } from "./playground.ts";

const testdata = join(projectRoot, "engine/internal/plan/planfile/testdata");

test("the actions that a plan invokes are rows, with their arguments", async ({ app }) => {
  await app.visit();
  await app.drop([join(testdata, "actions/triggered/plan.tfplan")]);
  await app.plan.getByRole("button", { name: "5 invoke" }).click();
  await expect(app.entry("action.acme_notify.page")).toContainText("will be invoked after acme_queue.jobs is updated");
  await expect(app.entry("action.acme_notify.page")).toContainText("(sensitive value)");
  await expect(app.plan).not.toContainText("t0ken");
});

test("a view that plan JSON is not enough for says why", async ({ app }) => {
  await app.visit();
  await app.drop([join(testdata, "causes/plan.json")]);
  await expect(app.headline).toContainText("13 to add");
  await app.plan.getByLabel("Group by").selectOption("cause");
  await expect(app.plan).toContainText("Plan JSON does not hold the expressions");
  await app.plan.getByRole("tab", { name: "Templates" }).click();
  await expect(app.plan).toContainText("Plan JSON does not hold templates");
  await app.plan.getByRole("tab", { name: "Graph" }).click();
  await expect(app.plan).toContainText("Plan JSON leaves out local values");
  await expect(app.plan.locator(".arrow")).toHaveCount(7);
});

test("a binary plan that is named tfplan in a zip opens, with its causes", async ({ app }) => {
  await app.visit();
  await app.pickFiles({ "artifact.zip": zipSync({ tfplan: readFileSync(join(testdata, "causes/plan.tfplan")) }) });
  await expect(app.headline).toContainText("13 to add");
  await app.plan.getByLabel("Group by").selectOption("cause");
  await expect(app.plan).toContainText("1 edit replaces 2 resources");
  await expect(app.plan).toContainText("main.tf:1");
});
