import { expect, stateWith, test } from "./playground.ts";

test.beforeEach(({ app }) => app.visit());

test("missing variables are asked for in a form", async ({ app }) => {
  await app.pickFolder("shop", {
    "main.tf": `variable "zones" {
        type        = list(string)
        description = "Where to run"
      }
      output "first" { value = var.zones[0] }`,
  });
  await app.page.getByLabel("zones Where to run").fill('["a", "b"]');
  await app.button("Plan with these values").click();
  await expect(app.entry("first")).toContainText('"a"');

  await app.button("Options").click();
  await app.button("Unset zones").click();
  await expect(app.page.getByLabel("zones Where to run")).toBeVisible();
  await app.button("Plan without them").click();
  await expect(app.entry("first")).toContainText("not supplied");
});

test("a blank field gives no value, and a wrong one can be put right", async ({ app }) => {
  await app.pickFolder("shop", {
    "main.tf": `variable "name" { type = string }
      variable "size" { type = number }
      output "all" { value = "<\${var.name}> \${var.size}" }`,
  });
  const [name, size] = ["name", "size"].map((name) => app.problems.getByLabel(name));
  await size.fill("large");
  await app.button("Plan with these values").click();
  await expect(app.problems).toContainText("Error");
  await expect(size).toHaveValue("large");
  await size.fill("2");
  await app.button("Plan with these values").click();
  await expect(app.problems).not.toContainText("Error");
  await name.fill('""');
  await app.button("Plan with these values").click();
  await expect(app.entry("is added")).toContainText('"<> 2"');
});

test("a plan that stops at a limit goes on when asked", async ({ app }) => {
  await app.pickFolder("shop", { "main.tf": `output "deep" { value = length(${"[".repeat(110)}${"]".repeat(110)}) }` });
  await expect(app.problems).toContainText("Limit exceeded");
  await app.button("Go on with 4 times the limits").click();
  await expect(app.entry("deep")).toBeVisible();
  await app.button("Simulate apply").click();
  await expect(app.headline).toContainText("No changes");
  await expect(app.plan.locator(".flags")).toContainText("-limits=4");
});

test("an unreadable data source leaves a count undecided, and offers an override", async ({ app }) => {
  await app.pickFolder("shop", {
    "main.tf": `data "aws_availability_zones" "all" {}
      resource "terraform_data" "zone" { count = length(data.aws_availability_zones.all.names) }`,
  });
  await expect(app.plan.locator(".entry").first()).toContainText("terraform_data.zone is undecided");
  await expect(app.plan).not.toContainText("No changes");

  await app.button("Add this override").dblclick();
  await expect(app.editor.getByText("override_data")).toHaveCount(1);
  await expect(app.editor).toHaveAccessibleName("Contents of planlens.tfmock.hcl");
  await expect(app.editor).toContainText("data.aws_availability_zones.all");
  await app.replaceText(
    'override_data {\n target = data.aws_availability_zones.all\n values = { names = ["a", "b"] }\n}',
  );
  await expect(app.headline).toContainText("2 to add");
});

test("var files, workspace, target, exclude, replace and mode all reach the plan", async ({ app }) => {
  await app.pickFolder("shop", {
    "main.tf": `variable "size" { default = "small" }
      resource "terraform_data" "a" { input = "a" }
      resource "terraform_data" "b" { input = "b" }
      output "name" { value = "\${terraform.workspace}-\${var.size}" }`,
    "env/prod.tfvars": 'size = "large"',
    "terraform.tfstate.d/prod/terraform.tfstate": stateWith({ inputs: { a: "a" } }),
  });
  await expect(app.headline).toContainText("2 to add");
  await app.button("Options").click();
  const options = app.page.getByRole("group", { name: "Options" });

  await options.getByLabel("env/prod.tfvars").check();
  await options.getByRole("textbox", { name: "Workspace" }).fill("prod");
  await expect(app.entry("is added")).toContainText('"prod-large"');
  await expect(app.headline).toContainText("1 to add");

  await options.getByLabel("Replace").fill("terraform_data.a");
  await expect(app.headline).toContainText("2 to add, 0 to change, 1 to destroy");
  await options.getByLabel("Target").fill("terraform_data.a");
  await expect(app.entry("terraform_data.b")).toBeHidden();
  await options.getByLabel("Target").fill("");
  await options.getByLabel("Replace").fill("");
  await expect(app.entry("terraform_data.b")).toBeVisible();
  await options.getByLabel("Exclude").fill("terraform_data.b");
  await expect(app.entry("terraform_data.b")).toBeHidden();

  await options.getByLabel("Mode").selectOption("destroy");
  await expect(app.entry("terraform_data.a")).toContainText("will be destroyed");
  await app.button("Options").click();
  await expect(app.plan.locator(".flags")).toContainText("-destroy");
});

test("a secret is masked in every view until the switch shows it", async ({ app }) => {
  await app.pickFolder("shop", {
    "main.tf": `variable "password" { sensitive = true }
      resource "terraform_data" "a" { input = templatefile("boot.tftpl", { password = var.password }) }`,
    "boot.tftpl": "#!/bin/sh\nlogin ${password}\n",
    "terraform.tfvars": 'password = "hunter2-secret"',
  });
  await expect(app.entry("terraform_data.a")).toContainText("sensitive");
  await expect(await app.evaluate("var.password")).toContainText("sensitive");
  await expect(app.page.locator("body")).not.toContainText("hunter2");
  await app.view("Templates");
  await expect(app.plan.getByRole("figure", { name: "Result" })).toContainText("login (sensitive value)");
  await expect(app.plan).not.toContainText("hunter2");

  await app.page.getByLabel("Show sensitive").check();
  await expect(app.plan).toContainText("login hunter2-secret");
  await app.page.getByLabel("Show sensitive").uncheck();
  await expect(app.plan).not.toContainText("hunter2");
});

test("a shard that cannot be had gives an inferred change and a warning", async ({ app, site }) => {
  site.refuses = (path) => path.startsWith("engine/packs/openstack");
  await app.pickFolder("shop", { "main.tf": 'resource "openstack_networking_network_v2" "a" { name = "a" }' });
  await expect(app.entry("openstack_networking_network_v2.a").locator(".grade")).toHaveText("inferred");
  await expect(app.problems).toContainText("warning");
});
