// Settings belong to a root and its environment.
import { expect, stateWith, test, textOfLink } from "./playground.ts";

const root = (name) => `terraform {\n  backend "s3" { key = "${name}" }\n}
variable "size" {}
variable "tier" { default = "plain" }
resource "terraform_data" "a" { input = "${name} \${var.size} \${var.tier}" }`;

test("each root keeps its own variables, var files, targets, base and simulated state", async ({ app, page }) => {
  await app.visit();
  await app.pickFolder("repo", {
    "envs/dev/main.tf": root("dev"),
    "envs/prod/main.tf": root("prod"),
    "envs/prod/terraform.tfvars": 'size = "large"',
    "gold.tfvars": 'tier = "gold"',
  });
  const [object, choice, base] = [
    app.entry("terraform_data.a"),
    page.getByLabel("Root module"),
    page.getByLabel("Compare with"),
  ];
  await app.problems.getByLabel("size").fill("typed-secret");
  await app.button("Plan with these values").click();
  await app.button("Options").click();
  await page.getByLabel("gold.tfvars").check();
  await page.getByLabel("Target").fill("terraform_data.a");
  await expect(object).toContainText("dev typed-secret gold");
  await app.button("Simulate apply").click();
  await expect(app.headline).toContainText("No changes");

  await choice.selectOption("envs/prod");
  await expect(object).toContainText("prod large plain");
  await expect(object).toContainText("will be created");
  await expect(page.getByLabel("Target")).toHaveValue("");
  await expect(app.button("Undo the simulation")).toBeHidden();
  expect(textOfLink(await app.link())).not.toContain("typed-secret");

  await base.selectOption("envs/dev");
  await expect(object).toContainText("will be updated");
  await app.button("Simulate apply").click({ force: true });
  await expect(app.notice).toContainText("A comparison has no state to change");

  await page.reload();
  await choice.selectOption("envs/dev");
  await expect(base).toHaveValue("");
  await expect(app.headline).toContainText("No changes");
  await app.button("Undo the simulation").click();
  await expect(object).toContainText("dev typed-secret gold");
  await expect(app.plan.locator(".flags")).toContainText("-target=terraform_data.a");
  await choice.selectOption("envs/prod");
  await expect(base).toHaveValue("envs/dev");
});

test("each environment keeps its own variables and state", async ({ app, page }) => {
  await app.visit();
  await app.pickFolder("repo", {
    "main.tf": root("app"),
    "staging.tfvars": 'tier = "silver"',
    "prod.tfvars": 'size = "large"',
  });
  const [object, choice] = [app.entry("terraform_data.a"), page.getByLabel("Environment")];
  await app.pickFiles({ "pulled.tfstate": stateWith({ inputs: { a: "stored" } }) });
  await expect(app.notice).toContainText("Added");
  await choice.selectOption("staging");
  await app.problems.getByLabel("size").fill("typed");
  await app.button("Plan with these values").click();
  await expect(object).toContainText('"stored" → "app typed silver"');
  await app.button("Simulate apply").click();
  await expect(app.headline).toContainText("No changes");

  await page.getByLabel("Show sensitive").check();
  await choice.selectOption("prod");
  await expect(page.getByLabel("Show sensitive")).not.toBeChecked();
  await expect(object).toContainText('input = "app large plain"');
  await app.button("Simulate apply").click();
  await expect(app.plan.locator(".flags")).toContainText("simulated-2.tfstate");
  await choice.selectOption("staging");
  await app.button("Undo the simulation").click();
  await expect(object).toContainText('"stored" → "app typed silver"');
});
