import { join } from "node:path";
import { gzipSync, strToU8, zipSync } from "fflate";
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

test("an archive is opened or refused, whatever its name", async ({ app }) => {
  await app.pickFiles({ "INFRA.ZIP": zipOf({ "main.tf": resource }) });
  await expect(app.tree.getByRole("heading")).toHaveText("INFRA");
  for (const [name, content, why] of [
    ["empty.zip", zipOf({}), "is empty"],
    ["nothing.zip", "", "is empty"],
    ["page.zip", "<html>Sign in to download this file</html>", "is damaged"],
    ["infra.tar.gz", gzipSync(strToU8(resource)), "is not a zip"],
  ]) {
    await app.pickFiles({ [name]: content });
    await expect(app.notice).toContainText(`${name} ${why}`);
  }
  await expect(app.files).toHaveText(["main.tf"]);
});

test("an edit reaches a zip's links to a file and to a folder, also after a reload", async ({ app }) => {
  const link = (target) => [strToU8(target), { os: 3, attrs: 0o120777 << 16 }];
  await app.pickFiles({
    "repo.zip": zipSync({
      "repo/live/main.tf": strToU8('module "m" { source = "./m" }\noutput "size" { value = local.size }'),
      "repo/live/terraform.tfstate": strToU8(stateWith({})),
      "repo/live/common.tf": link("../shared.tf"),
      "repo/live/m": link("../modules/m"),
      "repo/shared.tf": strToU8('locals { size = "small" }'),
      "repo/modules/m/main.tf": strToU8(resource),
    }),
  });
  await expect(app.entry("size")).toContainText("small");
  await app.page.reload();
  await app.openFile("shared.tf");
  await app.replaceText('locals { size = "large" }');
  await expect(app.entry("size")).toContainText("large");

  await app.button("New file").click();
  await app.page.getByLabel("Name of the new file").fill("modules/m/more.tf");
  await app.page.keyboard.press("Enter");
  await app.replaceText('resource "terraform_data" "more" {}');
  await expect(app.entry("module.m.terraform_data.more")).toBeVisible();

  await app.tree.getByTitle("live/common.tf").click();
  await app.button("Delete").click();
  await expect(app.tree.getByTitle("shared.tf")).toBeVisible();
  await app.button("Undo").click();
  await app.replaceText('locals { size = "huge" }');
  await app.openFile("shared.tf");
  await expect(app.editor).toContainText("huge");
});
