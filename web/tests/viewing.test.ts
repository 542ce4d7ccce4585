import { expect, expectAccessible, stateWith, test } from "./playground.ts";

test.beforeEach(({ app }) => app.visit());

const addresses = (app) => app.plan.locator(".head .address");

test("the first visit opens on a planned example, with the destructive change on top", async ({ app }) => {
  const first = app.plan.locator(".entry").first();
  await expect(first.locator(".head")).toContainText(/aws_launch_configuration.web must be replaced.*predicted/);
  await expect(first.locator(".line del")).toContainText("listen 8080");
  await expect(first.locator(".line ins")).toContainText("listen 9090");
  await expect(first.locator(".trace").first()).toContainText("var.app_port");

  await expect(first).not.toContainText("t3.small");
  await first
    .getByRole("button", { name: /^Show \d+ unchanged attributes/ })
    .last()
    .click();
  await expect(first).toContainText("t3.small");

  await first
    .getByRole("button", { name: /^main.tf:/ })
    .first()
    .click();
  await expect(app.editor.locator(".cm-activeLine")).toContainText('resource "aws_launch_configuration" "web"');
});

test("changes can be searched, filtered and grouped", async ({ app }) => {
  await app.page.getByLabel("Search addresses").fill("network subnet");
  await expect(addresses(app)).toHaveText([/eu-west-1a/, /eu-west-1b/]);
  await app.page.getByLabel("Search addresses").fill("");

  await app.button(/1 replace$/).click();
  await expect(addresses(app)).toHaveText(["aws_launch_configuration.web"]);
  await app.button(/\d unchanged$/).click();
  await app.page.getByLabel("Group by").selectOption("module");
  await expect(app.plan.getByRole("heading", { level: 3 })).toHaveText([/^Root module/, /^module.network/]);

  await app.page.getByLabel("Group by").selectOption("cause");
  await expect(app.plan.getByRole("heading", { level: 3 }).first()).toContainText("replaces 1 resource");
  await expect(app.plan.locator(".lead").first()).toContainText("var.app_port");
});

test("a rename is offered its moved block", async ({ app }) => {
  await app.pickFolder("shop", {
    "main.tf": 'resource "terraform_data" "after" { input = "orders" }',
    "terraform.tfstate": stateWith({ inputs: { before: "orders" } }),
  });
  await expect(app.headline).toContainText("1 to destroy");

  await app.button("Add to the configuration").click();
  await expect(app.editor).toContainText("from = terraform_data.before");
  await expect(app.button(/1 move$/)).toBeVisible();
  await expect(app.button(/\d destroy$/)).toBeHidden();
});

test("the graph folds modules, and leads to the changes", async ({ app }) => {
  const blocks = Array.from({ length: 25 }, (_, i) => `resource "terraform_data" "r${i}" { input = var.v }`);
  const call = (i) => `module "m${i}" {\n source = "./m"\n v = terraform_data.first.id\n}`;
  await app.pickFolder("large", {
    "main.tf": ['resource "terraform_data" "first" {}', ...Array.from({ length: 40 }, (_, i) => call(i))].join("\n"),
    "m/main.tf": ['variable "v" {}', ...blocks].join("\n"),
  });
  await expect(app.headline).toContainText(/1,?001 to add/);
  expect(await app.plan.locator(".entry").count()).toBeLessThan(100);

  await app.view("Graph");
  const boxes = app.plan.locator(".box");
  await expect(boxes).toHaveCount(41);
  await expect(app.plan.locator(".arrow")).toHaveCount(40);
  await app.button(/^module.m7 create · 25 objects, folded/).click();
  await expect(boxes).toHaveCount(65);
  await app.button("Fold module.m7").click();
  await expect(boxes).toHaveCount(41);

  await app.button(/^terraform_data.first/).click();
  await expect(addresses(app)).toHaveText(["terraform_data.first"]);
});

test("the views work from the keyboard", async ({ app }) => {
  await app.page.getByRole("tab", { name: "Changes" }).focus();
  await app.page.keyboard.press("ArrowRight");
  await app.page.keyboard.press("ArrowRight");
  await expect(app.page.getByRole("tab", { name: "Outputs" })).toBeFocused();
  await app.page.keyboard.press("Tab");
  await app.page.keyboard.press("Tab");
  await app.page.keyboard.press("Enter");
  await expect(app.entry("port").locator(".body")).toContainText("8080 → 9090");
});

test("markup in a name, value, template, file name or link stays text", async ({ app }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const script = "<script>alert(1)</script>";
  await app.pickFolder(markup, {
    [`${markup}.tf`]: `resource "terraform_data" "a" {
        for_each = toset(["${script}"])
        input    = { "${markup}" = templatefile("page.tftpl", { v = "${markup}" }) }
      }
      output "o" { value = "${script}" }`,
    "page.tftpl": `${script}\n\${v}\n`,
  });
  await app.button("Share").click();
  await app.page.goto(await app.page.getByRole("textbox", { name: "Link" }).inputValue());
  await app.page.keyboard.press("Escape");

  await expect(app.tree).toContainText(`${markup}.tf`);
  await expect(await app.evaluate(`"${markup}"`)).toContainText(markup);
  for (const view of ["Changes", "Templates", "Outputs"]) {
    await app.view(view);
    await expect(app.page.getByRole("tabpanel")).toContainText(script);
    await expect(app.page.locator("main").locator("img:not(.cm-widgetBuffer), script")).toHaveCount(0);
  }
  await app.replaceText(`output "o" { value = file("${markup}") }`);
  await expect(app.problems).toContainText(markup);
  await expect(app.problems.locator("img")).toHaveCount(0);
});

for (const [theme, width] of [
  ["Light", 1440],
  ["Dark", 1440],
  ["Light", 390],
]) {
  test(`no view breaks an axe rule: ${theme}, ${width} px`, async ({ app }) => {
    const showPane = async (name) => width === 390 && (await app.button(name).click());
    await app.page.setViewportSize({ width, height: 844 });
    await app.button("Theme").click();
    await app.button(theme).click();
    await expect(app.page.locator("html")).toHaveCSS("color-scheme", theme.toLowerCase());

    for (const view of ["Templates", "Outputs", "State", "Graph", "Changes"]) {
      await app.view(view);
      await expect(app.plan.locator(".entry, .box").first()).toBeVisible();
      await expect(app.plan.locator(".pending")).toHaveCount(0);
      await expectAccessible(app.page);
    }
    await app.button("Share").click();
    await expectAccessible(app.page);
    await app.button("Close").click();

    await showPane("Editor");
    await app.replaceText('variable "unset" {}\noutput "a" { value = var.unsett }');
    await expectAccessible(app.page);
    await showPane("Plan");
    await app.button("Options").click();
    await expect(app.problems).toBeVisible();
    await expectAccessible(app.page);
  });
}

test("on a phone a finger can hit the header's buttons, and a notice covers nothing", async ({ app, page }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await app.button("Editor").click();
  await app.button("Delete").click();
  const boxOf = (locator) => locator.boundingBox();
  const boxes = await Promise.all((await page.locator(".header > button").all()).map(boxOf));
  expect(boxes.filter(({ width, height, y }) => Math.min(width, height) < 44 || y !== boxes[0].y)).toEqual([]);
  const [notice, console] = await Promise.all([app.notice, page.locator(".console")].map(boxOf));
  expect(notice.y).toBeGreaterThanOrEqual(console.y + console.height);
  await expectAccessible(page);
});
