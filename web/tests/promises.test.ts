import { expect, test } from "./playground.ts";

test.beforeEach(({ app }) => app.visit());

for (const step of ["Simulate refresh", "Simulate apply"]) {
  test(`a removed or renamed output is pruned, and leaves the state on ${step}`, async ({ app }) => {
    await app.openExample("Outputs follow the configuration");
    await expect(app.entry("foo")).toContainText('is pruned "bar"');
    await expect(app.entry("is pruned, renamed to endpoint")).toContainText("address");

    await app.button(step).click();
    await expect(app.headline).toContainText("No changes");
    await app.view("State");
    await expect(app.plan.locator(".address")).toHaveText(["endpoint", "region"]);
  });
}

test("the last output is pruned too", async ({ app }) => {
  await app.openExample("Outputs follow the configuration");
  await app.replaceText("locals {}");
  await app.view("Outputs");
  await expect(app.entry("is pruned")).toHaveCount(3);
  await app.button("Simulate apply").click();
  await expect(app.plan).toContainText("the state holds none");
});

test("unchanged inputs change nothing, and an unescaped name is an error with its fix", async ({ app }) => {
  await app.openExample("Unchanged inputs change nothing");
  await expect(app.headline).toContainText("No changes");

  await app.editor.locator(".cm-line", { hasText: "template = " }).click();
  await app.page.keyboard.press("Home");
  for (const _ of 'template = "') await app.page.keyboard.press("ArrowRight");
  await app.page.keyboard.press("Delete");
  await expect(app.problems.locator("mark")).toHaveText("purpose");
  await expect(app.problems).toContainText("$${purpose}");

  await app.problems.getByRole("button", { name: /^Change to/ }).click();
  await expect(app.problems).toBeHidden();
  await expect(app.editor).toContainText('template = "$${purpose}-$${region}"');
});

test("an edit to a boot script shows as a line diff, though the state holds a hash", async ({ app }) => {
  await app.openExample("You read the text, not its hash");
  const change = app.entry("aws_launch_configuration.worker");
  await expect(change).toContainText("must be replaced");
  await expect(change.locator(".line del")).toHaveText(/ECS_LOGLEVEL=info/);
  await expect(change.locator(".line ins")).toHaveText(/ECS_LOGLEVEL=debug/);

  await app.openFile("boot.sh.tpl");
  await app.editor.click();
  await app.page.keyboard.press("ControlOrMeta+End");
  await app.page.keyboard.insertText("echo joined ${cluster}\n");
  await expect(change.locator(".line ins").last()).toHaveText("echo joined blue");
});

test("the text that was shown is in the state after the apply, and the next plan is empty", async ({ app }) => {
  await app.openExample("What you saw is what is applied");
  await app.view("Templates");
  const result = app.plan.getByRole("figure", { name: "Result" }).first();
  await expect(result.locator(".line .code")).toHaveText(["sum:  6", "word: hi"]);

  await app.button("Simulate apply").click();
  await expect(app.headline).toContainText("No changes");
  await app.openFile("simulated.tfstate");
  await expect(app.editor).toContainText(String.raw`"sum:  6\nword: hi\n"`);
});

test("a targeted apply makes one object, and the same plan is then empty", async ({ app }) => {
  await app.openExample("A plan applies once");
  await expect(app.headline).toContainText("1 to add");
  await app.button("Simulate apply").click();
  await expect(app.headline).toContainText("No changes");
  await app.view("State");
  await expect(app.plan.locator(".address")).toHaveText(["terraform_data.database"]);
});
