// Work is never lost: not to a reload, another tab, a full disk or an undo.
import { readFileSync } from "node:fs";
import { expect, stateWith, test, textOfZip } from "./playground.ts";

const resource = (name) => `resource "terraform_data" "${name}" {}\n`;

async function typeAtEnd(app, text) {
  await app.editor.click();
  await app.page.keyboard.press("ControlOrMeta+End");
  await app.page.keyboard.type(text);
}

test("two tabs keep in step, and one keeps a project that the other removes", async ({ app }) => {
  await app.visit();
  await app.pickFolder("shop", { "main.tf": resource("a"), "terraform.tfstate": stateWith({ inputs: { gone: "x" } }) });
  const other = await app.otherTab();
  await app.addFile("more.tf", resource("more"));
  await typeAtEnd(other, "# second");
  await expect(other.entry("terraform_data.more")).toBeVisible();
  await app.openFile("main.tf");
  await expect(app.editor).toContainText("# second");

  // The editor's undo takes back this tab's text alone.
  await typeAtEnd(app, " first");
  await expect(other.editor).toContainText("# second first");
  await other.editor.press("ControlOrMeta+z");
  await expect(app.editor).not.toContainText("second");
  await expect(app.editor).toContainText("first");
  await app.replaceText(resource("a"));

  // The state is in the first tab alone, and stays there.
  await other.plan.getByRole("button", { name: "Hide this note" }).click();
  await other.button("Name the project").click();
  await other.page.keyboard.type("Ticket 12\n");
  await expect(app.tree.getByRole("heading")).toHaveText("Ticket 12");
  await expect(app.entry("terraform_data.gone")).toContainText("destroyed");
  await expect(await app.evaluate("basename(path.cwd)")).toContainText('"shop"');

  other.page.on("dialog", (dialog) => dialog.accept());
  await other.button("Open").click();
  await other.button("Forget Ticket 12").click();
  await expect(app.notice).toContainText("Another tab removed Ticket 12");
  expect(await app.stored()).not.toContain("terraform_data");
  await typeAtEnd(app, "#");
  await app.page.reload();
  await expect(app.files).toHaveText(["main.tf", "more.tf"]);
  await expect(app.tree.getByRole("heading")).toHaveText("Ticket 12");
});

test("a tab that has heard nothing of another overwrites none of its work", async ({ app, context }) => {
  await context.addInitScript(() => {
    BroadcastChannel.prototype.postMessage = () => {};
  });
  await app.visit();
  await app.pickFolder("shop", { "main.tf": "# " });
  const other = await app.otherTab();
  await typeAtEnd(app, "first");
  await app.addFile("more.tf", resource("more"));
  await typeAtEnd(other, "second");
  await expect(other.notice).toContainText("That tab's text is in main.tf.other-tab");
  await other.page.reload();
  await expect(other.files).toHaveText(["main.tf", "main.tf.other-tab", "more.tf"]);
  await expect(other.editor).toHaveText("# second");
  await other.openFile("main.tf.other-tab");
  await expect(other.editor).toHaveText("# first");

  other.page.on("dialog", (dialog) => dialog.accept());
  await other.button("Open").click();
  await other.button("Forget shop").click();
  await expect(other.button("Forget shop")).toBeHidden();
  await typeAtEnd(app, "#");
  await expect.poll(() => app.stored()).toMatch(/# first/);
});

test("in a project of 20 MB, a key that is typed just before a reload is kept", async ({ app, page }) => {
  await app.visit();
  const large = Array.from({ length: 20 }, (_, i) => [`data/${i}.txt`, `${i} of twenty\n`.repeat(80_000)]);
  await app.pickFolder("large", { "main.tf": "# ", "policy.json": '{"a": 1}', ...Object.fromEntries(large) });
  await expect(app.headline).toContainText("No changes");
  await typeAtEnd(app, "the last line");
  await page.reload();
  await expect(app.editor).toHaveText("# the last line");

  // It might have been a state, and the engine is not there to tell.
  await app.openFile("policy.json");
  await typeAtEnd(app, "  x");
  await page.reload();
  await app.openFile("policy.json");
  await expect(app.editor).toHaveText('{"a": 1}  x');
});

test("a browser with no room says so until it has stored everything", { tag: "@chromium" }, async ({
  app,
  page,
  site,
}) => {
  const devtools = await page.context().newCDPSession(page);
  const origin = new URL(site.url).origin;
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 200_000 });
  await app.visit();
  await app.pickFolder("shop", {
    "main.tf": "# ",
    "large.bin": crypto.getRandomValues(Buffer.alloc(65_536)).toString("hex").repeat(16),
  });
  const warning = page.getByRole("alert").filter({ hasText: "has not stored your latest work on shop" });
  await expect(warning).toContainText("no room");
  await typeAtEnd(app, "typed");
  const [download] = await Promise.all([page.waitForEvent("download"), app.button("Download it").click()]);
  expect(textOfZip(readFileSync(await download.path()))).toContain("# typed");
  expect(await app.stored()).not.toContain("shop");

  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  await (await asked).dismiss();

  await devtools.send("Storage.overrideQuotaForOrigin", { origin });
  await expect(warning).toBeHidden();
  await page.reload();
  await expect(app.files).toHaveText(["large.bin", "main.tf"]);
  await expect(app.editor).toHaveText("# typed");
});

test("undo reverses its own action alone, also after a reload", async ({ app, page, browserName }) => {
  await app.visit();
  await app.pickFolder("shop", { "main.tf": resource("a"), "b.tf": resource("b"), "c.tf": resource("c") });
  await app.pickFiles({ "added.tf": resource("added") });
  await expect(app.notice).toContainText("Added added.tf");
  await typeAtEnd(app, "# later work");
  await app.button("Undo").click();
  await expect(app.files).toHaveText(["b.tf", "c.tf", "main.tf"]);
  await expect(app.editor).toContainText("# later work");

  await app.pickFiles({ "main.tf": resource("dropped") });
  await expect(app.notice).toContainText("Replaced main.tf");
  await typeAtEnd(app, "# edited");
  await app.openFile("b.tf");
  if (browserName === "chromium") {
    await app.button("Delete").dblclick();
  } else {
    // Through WebDriver, both clicks of a double click count as the first.
    await app.button("Delete").click();
    await app.button("Delete").dispatchEvent("click", { detail: 2 });
  }
  await expect(app.files).toHaveText(["c.tf", "main.tf"]);
  await app.openFile("c.tf");
  await app.button("Delete").click();
  await app.button("Simulate apply").click();
  await expect(app.headline).toContainText("No changes");

  await page.reload();
  await app.button("Undo the simulation").click();
  await app.button("Undo: Deleted c.tf").click();
  await app.button("Undo: Deleted b.tf").click();
  await expect(app.headline).toContainText("3 to add");
  await app.button("Undo: Replaced main.tf").click();
  await expect(app.notice).toContainText("What it held before is in main.tf.orig");
  await app.tree.getByTitle("main.tf", { exact: true }).click();
  await expect(app.editor).toContainText("# edited");
  await app.openFile("main.tf.orig");
  await expect(app.editor).toContainText("# later work");
  await expect(app.button(/^Undo/)).toHaveCount(0);
});
