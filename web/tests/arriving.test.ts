// A first visit shows an example's plan before the engine has arrived.
import { examples } from "../examples/index.ts";
import { expect, expectAccessible, test } from "./playground.ts";

/** Holds the engine back until the function that it gives is called. */
async function holdEngine(page) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route("**/planlens.wasm", (route) => released.then(() => route.continue()));
  return release;
}

test("each example's plan is there without the engine, and is the engine's own", async ({ app, page, site }) => {
  const release = await holdEngine(page);
  await page.goto(site.url);
  await expect(page.getByRole("progressbar", { name: "Loading the engine" })).toBeVisible();
  await expectAccessible(page);
  async function plans(isBusy) {
    const texts = [];
    for (const { title } of examples) {
      await app.button("Examples").click();
      await app.button(title).click();
      await expect(app.plan).toContainText(`${title}.`);
      await expect(app.plan).toHaveAttribute("aria-busy", isBusy);
      await expect(app.headline).toBeVisible();
      await expect(app.plan.locator(".pending")).toHaveCount(0);
      texts.push(await app.plan.locator(".plan-view, .problems").allInnerTexts());
    }
    return texts;
  }
  const prepared = await plans("true");
  release();
  expect(await plans("false")).toEqual(prepared);
  await expect(page.getByRole("progressbar")).toBeHidden();
});

test("what is typed meanwhile is kept, and the prepared plan is not taken for its plan", async ({
  app,
  page,
  site,
}) => {
  const release = await holdEngine(page);
  await page.goto(site.url);
  await expect(app.headline).toContainText("to add");
  await expect(app.plan.locator(".stale")).toBeHidden();
  await expect(app.button("Simulate apply")).toBeDisabled();
  await app.replaceText('output "typed" { value = 1 }');
  await expect(app.plan.locator(".stale")).toContainText("to add");
  await expect(app.plan).toContainText("The plan from before your edit");

  await page.reload();
  await expect(app.editor).toContainText("typed");
  await expect(app.plan).toContainText("Planning…");
  await expect(app.headline).toBeHidden();
  release();
  await expect(app.entry("typed")).toBeVisible();
  await expect(app.plan.locator(".stale")).toBeHidden();
});
