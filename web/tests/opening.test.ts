import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { expect, stateWith, test } from "./playground.ts";

test.beforeEach(({ app }) => app.visit());

const resource = 'resource "terraform_data" "a" { input = "new" }';
const state = stateWith({ inputs: { a: "old" } });
const zipOf = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));

test("a dropped folder keeps its name, and .git and providers stay unread", async ({ app }) => {
  const many = Object.fromEntries(
    Array.from({ length: 120 }, (_, i) => [`r${i}.tf`, `resource "terraform_data" "r${i}" {}`]),
  );
  app.write(
    {
      ...many,
      "main.tf": `output "folder" { value = basename(path.cwd) }
        output "hidden" { value = join(",", fileset(".", ".*/**")) }`,
      ".git/config": "",
      ".terraform/providers/big": "",
      ".terraform/environment": "default",
    },
    "my-stack",
  );
  await app.drop([join(app.scratch, "my-stack")]);
  await expect(app.headline).toContainText("120 to add");
  await expect(app.entry("folder")).toContainText('"my-stack"');
  await expect(app.entry("hidden").locator(".value")).toHaveText('".terraform/environment"');
});

test("a folder and a state can be dropped together, or one after the other", async ({ app }) => {
  app.write({ "main.tf": resource }, "stack");
  const [pulled] = app.write({ "pulled.json": state });
  await app.drop([join(app.scratch, "stack"), pulled]);
  await expect(app.entry("terraform_data.a")).toContainText('"old" → "new"');

  await app.pickFolder("other", { "main.tf": resource });
  await expect(app.entry("terraform_data.a")).toContainText("will be created");
  await app.pickFiles({ "utf16.json": Buffer.from(`\ufeff${state}`, "utf16le") });
  await expect(app.entry("terraform_data.a")).toContainText('"old" → "new"');
});

test("a zip opens, and the root module can be chosen", async ({ app }) => {
  const call = (name) => `module "${name}" { source = "../../modules/m" }`;
  await app.pickFiles({
    "repo.zip": zipOf({
      "repo/envs/dev/main.tf": call("dev"),
      "repo/envs/prod/main.tf": call("prod"),
      "repo/envs/prod/terraform.tfstate": stateWith({}),
      "repo/modules/m/main.tf": resource,
    }),
  });
  await expect(app.entry("module.prod.terraform_data.a")).toBeVisible();
  await app.button("../../modules/m/main.tf:1").click();
  await expect(app.editor).toHaveAccessibleName("Contents of modules/m/main.tf");

  await app.page.getByLabel("Root module").selectOption("envs/dev");
  await expect(app.entry("module.dev.terraform_data.a")).toBeVisible();
});

test("a zip that expands past the limit is refused, as is one that is cut short", async ({ app }) => {
  const before = await app.headline.textContent();
  await app.pickFiles({ "bomb.zip": zipSync({ "main.tf": new Uint8Array(257 * 2 ** 20) }, { level: 1 }) });
  await expect(app.notice).toContainText("bomb.zip holds more than 256 MB");
  await app.pickFiles({ "cut.zip": zipOf({ "main.tf": resource }).subarray(0, 60) });
  await expect(app.notice).toContainText("cut.zip is damaged or cut short");
  await expect(app.headline).toHaveText(before);
});

test("a state alone is inspected", async ({ app }) => {
  await app.pickFiles({ "terraform.tfstate": state });
  await expect(app.entry("terraform_data.a")).toContainText('"old"');
  await expect(app.editor).toBeHidden();
  await app.button("Playground").click();
  await app.pickFiles({ "main.tf": resource });
  await expect(app.entry("terraform_data.a")).toContainText('"old" → "new"');
});

test("a file that is no plan says so", async ({ app }) => {
  await app.pickFiles({ "plan.log": '{"@level":"info","@message":"Terraform 1.9.0"}\n' });
  await expect(app.problems).toContainText("show -json");
});
