import { expect, stateWith, test } from "./playground.ts";

test.beforeEach(({ app }) => app.visit());

const runaway = `locals {
  slow = [for a in range(1000) : length([for b in range(1000) : length([for c in range(1000) : sha256("\${a}\${b}\${c}")])])]
}
output "slow" { value = local.slow }`;

test("the plan follows an edit, and the last good one stays while the text is wrong", async ({ app }) => {
  await app.pickFolder("shop", { "main.tf": 'resource "terraform_data" "a" {}' });
  await expect(app.headline).toContainText("1 to add");

  await app.replaceText('resource "terraform_data" "a" {\n  count = \n}');
  await expect(app.problems).toContainText("main.tf:2");
  await expect(app.plan.locator(".stale")).toContainText("1 to add");
  await expect(app.button("Simulate apply")).toBeDisabled();

  await app.replaceText('resource "terraform_data" "a" { count = 3 }');
  await expect(app.headline).toContainText("3 to add");
  await expect(app.plan.locator(".stale")).toBeHidden();
});

const faults = {
  "a wrong type": [{ "main.tf": '\noutput "a" { value = 1 + "one" }' }, "main.tf:2", /number/],
  "a cycle": [{ "main.tf": "locals {\n  a = local.b\n  b = local.a\n}" }, /main.tf:[23]/, /cycle/i],
  "a missing file": [{ "main.tf": 'output "a" { value = file("gone.txt") }' }, "main.tf:1", /gone\.txt/],
  "a broken state": [
    { "main.tf": "locals {}", "terraform.tfstate": '{"version": 4, "ser' },
    "terraform.tfstate:1",
    /state/,
  ],
  "a file in UTF-16": [{ "main.tf": Buffer.from("\ufefflocals {}", "utf16le") }, "main.tf", /UTF-16/],
  "deep nesting": [{ "main.tf": `output "a" { value = ${"[".repeat(5000)}${"]".repeat(5000)} }` }, "Error", /nest/i],
};
for (const [name, [files, place, cause]] of Object.entries(faults)) {
  test(`${name} gives a diagnostic, and the page goes on working`, async ({ app }) => {
    await app.pickFolder("broken", files);
    await expect(app.problems).toContainText(place);
    await expect(app.problems).toContainText(cause);
    await app.openExample("count against for_each");
    await expect(app.headline).toContainText("to destroy");
  });
}

test("a diagnostic stands in the editor with its fix, after a BOM, CRLFs and wide characters", async ({ app }) => {
  const text = (name) => `\ufeff# é😀\r\nlocals { region = "eu" }\r\noutput "a" { value = local.${name} }\r\n`;
  await app.pickFolder("windows", { "main.tf": text("regoin") });
  const marker = app.editor.locator(".cm-lintRange-error");
  await expect(marker).toContainText("regoin");
  await marker.hover();
  await app.page.locator(".cm-diagnosticAction").click();
  await expect(app.entry("is added")).toContainText('"eu"');
  await expect(await app.evaluate('filebase64("main.tf")')).toContainText(
    Buffer.from(text("region")).toString("base64"),
  );
});

test("references, functions and a pack's arguments are completed", async ({ app }) => {
  await app.editor.click();
  await app.page.keyboard.press("ControlOrMeta+End");
  const cases = [
    ['output "x" {\nvalue = ', "var.a", "app_port"],
    ["\n}\nlocals {\ny = ", "cidrsub", "cidrsubnet"],
    ['\n}\nresource "aws_security_group" "z" {\n', "revoke_", "revoke_rules_on_delete"],
  ];
  for (const [before, typed, offered] of cases) {
    await app.page.keyboard.insertText(before);
    await app.page.keyboard.type(typed);
    await app.page.getByRole("option", { name: offered }).first().click();
    await expect(app.editor.locator(".cm-activeLine")).toContainText(offered);
  }
});

// From 6.44, @codemirror/view drops a line break where the drawn part of a file starts, so package.json holds it back.
test("several lines that arrive at once, as from dictation, change nothing else in a long file", async ({ app }) => {
  let text = Array.from({ length: 300 }, (_, line) => `# ${line}`).join("\n");
  await app.pickFolder("long", { "main.tf": text });
  await app.editor.click();
  await app.page.keyboard.press("ControlOrMeta+End");
  for (const lines of ["\n# a\n# b", "\n\n# c\n", "# d\n# e"]) {
    await expect(app.editor.locator(".cm-activeLine")).toBeInViewport();
    await app.page.keyboard.insertText(lines);
    text += lines;
  }
  await expect(await app.evaluate('filebase64("main.tf")')).toContainText(Buffer.from(text).toString("base64"));
});

test("Format tidies the file, and can be undone", async ({ app }) => {
  await app.pickFolder("shop", { "main.tf": "locals {\na=1\nlong=2\n}\n" });
  await app.button("Format").click();
  await expect.poll(() => app.editor.locator(".cm-line").nth(1).textContent()).toBe("  a    = 1");
  await app.editor.press("ControlOrMeta+z");
  await expect(app.editor).toContainText("a=1");
});

test("hovering shows a value, and the console evaluates in a chosen module", async ({ app }) => {
  await app.pickFolder("shop", {
    "main.tf": 'locals { zone = upper("a") }\nmodule "m" {\n  source = "./m"\n  name = local.zone\n}',
    "m/main.tf": 'variable "name" {}',
  });
  await expect(app.headline).toBeVisible();
  await app.editor.getByText("zone").last().hover();
  await expect(app.page.locator(".hover-values")).toHaveText('"A"');

  await expect(await app.evaluate("var.name")).toContainText("Error");
  await app.page.getByLabel("Module to evaluate in").selectOption("module.m");
  await expect(await app.evaluate('"${var.name}!"')).toContainText('"A!"');
});

test("files can be added, renamed, deleted and restored", async ({ app }) => {
  await app.button("Open").click();
  await app.button("An empty playground").click();
  await app.button("New file").click();
  await app.page.keyboard.type("more.tf\n");
  await app.replaceText('resource "terraform_data" "more" {}');
  await expect(app.headline).toContainText("1 to add");

  await app.button("Rename").click();
  await app.page.getByLabel("New name").fill("other.tf");
  await app.page.keyboard.press("Enter");
  await expect(app.entry("terraform_data.more")).toContainText("other.tf:1");

  await app.button("Delete").click();
  await expect(app.headline).toContainText("No changes");
  await app.button("Undo").click();
  await expect(app.headline).toContainText("1 to add");
});

test("apply, edit, plan again and undo work with no cloud", async ({ app }) => {
  await app.pickFolder("shop", { "main.tf": 'resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }' });
  await app.button("Simulate apply").click();
  await expect(app.headline).toContainText("No changes");

  await app.replaceText('resource "aws_vpc" "main" { cidr_block = "10.1.0.0/16" }');
  await expect(app.entry("aws_vpc.main")).toContainText("must be replaced");
  await expect(app.entry("aws_vpc.main")).toContainText(/simulated/);

  await app.button("Undo the simulation").click();
  await expect(app.entry("aws_vpc.main")).toContainText("will be created");
  await expect(app.tree).not.toContainText("simulated.tfstate");
});

test("a runaway evaluation can be cancelled, and an edit ends one", async ({ app }) => {
  await app.pickFolder("shop", { "main.tf": "locals {}", "terraform.tfstate": stateWith({ outputs: { old: "x" } }) });
  await expect(app.entry("old")).toBeVisible();
  await app.replaceText(runaway);
  await expect(app.plan.locator(".stale")).toContainText("old");
  await app.button("Cancel").click();
  await expect(app.problems).toContainText("Cancelled");

  await app.button("Plan again").click();
  await expect(app.button("Cancel")).toBeVisible();
  await app.replaceText('output "quick" { value = 1 }');
  await expect(app.entry("quick")).toBeVisible();
  await expect(app.entry("old")).toContainText("is pruned");
});
