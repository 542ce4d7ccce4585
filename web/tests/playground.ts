// The fixtures of the browser tests. Each test also fails on an uncaught error, or a request to another site.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { unzipSync } from "fflate";
import { serveSite } from "./site.ts";
import { choose, downloadBy, drop } from "./transfers.ts";

export { expect };

export class Playground {
  constructor(page, site, scratch) {
    Object.assign(this, { page, site, scratch });
    this.plan = page.getByRole("region", { name: "Plan" });
    this.headline = this.plan.locator(".summary h2");
    this.problems = this.plan.locator(".problems");
    this.editor = page.getByRole("textbox", { name: /^Contents of/ });
    this.notice = page.locator(".notice");
    this.tree = page.getByRole("navigation", { name: "Files" });
    this.files = this.tree.locator(".node:not(.folder)");
  }

  async visit(url = this.site.url) {
    await this.page.goto(url);
    await expect(this.headline.or(this.problems).first()).toBeVisible();
    // An example's plan is there before the engine is.
    await expect(this.plan).not.toHaveAttribute("aria-busy", "true");
  }

  /** Opens the page in a second tab, where it shows the latest work. */
  async otherTab() {
    const other = new Playground(await this.page.context().newPage(), this.site, this.scratch);
    await other.visit();
    return other;
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  /** The entry of the plan whose first line holds a text. */
  entry(text) {
    return this.plan.locator(".entry").filter({ has: this.page.locator(".head", { hasText: text }) });
  }

  view(name) {
    return this.page.getByRole("tab", { name }).click();
  }

  async openExample(title) {
    await this.button("Examples").click();
    await this.button(title).click();
    await expect(this.plan.getByText(`${title}.`)).toBeVisible();
    await expect(this.headline).toBeVisible();
    await expect(this.plan).not.toHaveAttribute("aria-busy", "true");
  }

  /** Writes files below a new folder on disk, and gives their paths. */
  write(files, folder = "") {
    return Object.entries(files).map(([name, content]) => {
      const path = join(this.scratch, folder, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
      return path;
    });
  }

  async pick(item, paths) {
    await this.button("Open").click();
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button(item).click()]);
    await choose(chooser, paths);
  }

  pickFiles(files) {
    return this.pick(/^Files…/, this.write(files));
  }

  async pickFolder(name, files) {
    this.write(files, name);
    await this.pick("A folder…", join(this.scratch, name));
    await expect(this.tree.getByRole("heading")).toHaveText(name);
  }

  drop(paths) {
    return drop(this.page, paths);
  }

  download(button = "Download") {
    return downloadBy(this.button(button));
  }

  openFile(name) {
    return this.tree.getByRole("button", { name }).click();
  }

  async addFile(name, text) {
    await this.button("New file").click();
    await this.page.keyboard.type(`${name}\n`);
    await this.replaceText(text);
  }

  async rename(to) {
    await this.button("Rename").click();
    await this.page.getByLabel("New name").fill(to);
    await this.page.keyboard.press("Enter");
  }

  async link(ticks = []) {
    await this.button("Share").click();
    for (const name of ticks) await this.page.getByLabel(name).check();
    const link = await this.page.getByRole("textbox", { name: "Link" }).inputValue();
    await this.button("Close").click();
    return link;
  }

  /** Everything that the page has stored, as text. */
  stored() {
    return this.page.evaluate(async () => {
      const done = (request) =>
        new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
      const work = (await done(indexedDB.open("planlens"))).transaction("work").objectStore("work");
      const spell = (_, value) =>
        value instanceof Map ? [...value] : value instanceof Uint8Array ? new TextDecoder().decode(value) : value;
      return JSON.stringify(await Promise.all([done(work.getAllKeys()), done(work.getAll())]), spell);
    });
  }

  async replaceText(text) {
    await this.editor.click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async evaluate(expression) {
    await this.page.getByRole("textbox", { name: "Console" }).fill(expression);
    await this.page.keyboard.press("Enter");
    return this.page.getByRole("log").locator("div").last();
  }
}

/** Firefox also reports its own request for a site's icon, and a fetch that fails in the service worker although the page handles it. */
export function expectNoFault(faults) {
  expect(faults.filter((fault) => !/favicon\.ico|FetchEvent\.respondWith/.test(fault))).toEqual([]);
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  site: async ({}, use) => {
    const site = await serveSite();
    await use(site);
    site.close();
  },

  app: async ({ page, context, site }, use, testInfo) => {
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().stack));
    context.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
    context.on("request", (request) => {
      if (request.method() !== "GET" || !request.url().startsWith(site.url))
        faults.push(`${request.method()} ${request.url()}`);
    });
    await use(new Playground(page, site, testInfo.outputPath("files")));
    expectNoFault(faults);
  },
});

/** A state with outputs, and with terraform_data objects that hold an input. */
export function stateWith({ outputs = {}, inputs = {} }) {
  const typed = (value) => ({ value, type: "string" });
  return JSON.stringify({
    version: 4,
    terraform_version: "1.11.5",
    serial: 1,
    lineage: "test",
    outputs: Object.fromEntries(Object.entries(outputs).map(([name, value]) => [name, typed(value)])),
    resources: Object.entries(inputs).map(([name, input]) => ({
      mode: "managed",
      type: "terraform_data",
      name,
      provider: 'provider["terraform.io/builtin/terraform"]',
      instances: [
        {
          schema_version: 0,
          attributes: { id: name, input: typed(input), output: typed(input), triggers_replace: null },
        },
      ],
    })),
  });
}

/** The names and the text of all that a zip holds. */
export const textOfZip = (zip) =>
  Object.entries(unzipSync(zip))
    .map(([name, bytes]) => name + Buffer.from(bytes))
    .join();

export const textOfLink = (link) => textOfZip(Buffer.from(link.split("#zip=")[1], "base64url"));

export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(
    violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
  ).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
}
