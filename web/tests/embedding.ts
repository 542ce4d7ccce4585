// The fixture of the embed's tests: a page of another origin, under the policy that the manual states.
import { readFileSync } from "node:fs";
import { test as base, expectNoFault } from "./playground.ts";
import { serveSite } from "./site.ts";

const manual = readFileSync(new URL("../../docs/embedding.md", import.meta.url), "utf8");
export const fenced = (language) => manual.match(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "s"))[1];

export const test = base.extend({
  host: async ({ page, site }, use) => {
    const docs = await serveSite();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
    const policy = fenced("text")
      .trim()
      .replaceAll("HOST", new URL(site.url).origin)
      .replace("connect-src", "connect-src 'self'");
    await use(async (body, files = {}) => {
      docs.pages = {
        ...files,
        "site.css": `${fenced("css")} .dark { color: oklch(95% 0 0); background: black } .far { margin-top: 5000px }`,
        "page.html": `<!doctype html><html lang="en"><title>Docs</title><meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'self'; frame-src *; ${policy}">
          <link rel="stylesheet" href="site.css"><script type="module" src="${site.url}embed.js"></script>
          <main><h1>Docs</h1>${body.replace(/<script.*<\/script>/, "")}<p id="after">After</p></main>`,
      };
      await page.goto(`${docs.url}page.html`);
      return page.locator("plan-lens").first();
    });
    docs.close();
    expectNoFault(faults);
  },
});

export const embedOf = (text, attributes = "") => `<plan-lens ${attributes}><pre>${text}</pre></plan-lens>`;
export const fetched = (site, part) => site.requests.some(({ path }) => path.includes(part));

export async function replaceText(embed, text) {
  await embed.getByRole("textbox").press("ControlOrMeta+a");
  await embed.page().keyboard.insertText(text);
}

/** Keeps the requests that match waiting, until the function that it gives is called. */
export async function holdBack(page, pattern) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(pattern, (route) => released.then(() => route.continue()));
  return release;
}

export const runaway =
  'output "slow" { value = [for a in range(1000) : length([for b in range(1000) : length([for c in range(1000) : sha256("${a} ${b} ${c}")])])] }';
