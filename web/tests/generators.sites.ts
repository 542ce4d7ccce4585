// The manual's recipe for each site generator, followed to the letter with the packed tarball. sites/ pins the generators.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { filesBelow } from "../../scripts/binary.ts";
import { projectRoot } from "../../scripts/commands.ts";
import { packOnce, run, withDevServer, writeFiles } from "./installing.ts";
import { serveSite, subPath } from "./site.ts";

const manual = readFileSync(join(projectRoot, "docs/embedding.md"), "utf8");

function recipeOf(name, settings) {
  const section = manual.split(`### ${name}\n`)[1].split(/^##/m)[0];
  const files = [...section.matchAll(/^In `(.+?)`:\n\n```\w+\n(.*?)```/gms)].map(([, path, text]) => [
    path,
    text.replace("// your settings", `...${JSON.stringify(settings)},`),
  ]);
  return { files: Object.fromEntries(files), build: section.match(/```sh\n(.*)/)[1] };
}

const fence = (info, code) => `\`\`\`${info}\n${code}\n\`\`\``;
const embed = (attributes, ...blocks) => [`<plan-lens ${attributes}>`, ...blocks, "</plan-lens>"].join("\n\n");
const pageOf = (title, link, ...parts) => `---\ntitle: ${title}\n---\n\n[Onward](${link})\n\n${parts.join("\n\n")}\n`;
const replacing = (value) => `resource "terraform_data" "db" {\n  triggers_replace = "${value}"\n}`;

/** Titled gives a block its name in the generator's own way. */
const pagesOf = ({ first, second, titled }) => [
  pageOf(
    "First",
    second,
    embed(
      `editable vars='{"zones": ["a", "b"]}'`,
      fence(
        "hcl",
        `variable "zones" {}\n\nresource "aws_sqs_queue" "jobs" {\n  name = templatefile("name.tftpl", { n = length(var.zones) })\n}`,
      ),
      fence("hcl", "# name.tftpl\njobs-${n}"),
    ),
  ),
  pageOf(
    "Second",
    first,
    embed('before="old"', fence("hcl", `# old/main.tf\n${replacing("v1")}`), titled("db.tf", replacing("v2"))),
    embed(`src="${subPath}example/files.json"`),
    embed('expect-error="Invalid index"', fence("hcl", 'output "o" {\n  value = ["<a>"][1]\n}')),
  ),
];
const example = {
  "example/files.json": '{"files": ["live/main.tf"]}',
  "example/live/main.tf": 'output "fetched" { value = 1 }',
};
const below = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const withTitle = (name, code) => fence(`hcl title="${name}"`, code);

const generators = {
  VitePress: {
    settings: { base: subPath, themeConfig: { search: { provider: "local" } }, markdown: { lineNumbers: true } },
    pages: {
      first: "./index",
      second: "./second",
      titled: (name, code) => `::: code-group\n\n${fence(`hcl [${name}]`, code)}\n\n:::`,
    },
    files: ([first, second]) => ({ "index.md": first, "second.md": second, ...below("public", example) }),
    dev: "vitepress dev",
  },
  Docusaurus: {
    settings: {
      title: "Docs",
      url: "https://docs.example",
      baseUrl: subPath,
      presets: [["classic", { docs: { routeBasePath: "/" }, blog: false, pages: false }]],
      themeConfig: { colorMode: { respectPrefersColorScheme: true }, prism: { additionalLanguages: ["hcl"] } },
    },
    pages: { first: "./index.md", second: "./second.md", titled: withTitle },
    files: ([first, second]) => ({ "docs/index.md": first, "docs/second.md": second, ...below("static", example) }),
    dev: "docusaurus start --no-open",
  },
  Starlight: {
    settings: { base: subPath, devToolbar: { enabled: false } },
    pages: { first: subPath, second: `${subPath}second/`, titled: withTitle },
    files: ([first, second], recipe) => ({
      "src/content/docs/index.md": first,
      "src/content/docs/second.mdx": second,
      "src/content.config.ts": `import { defineCollection } from "astro:content";
        import { docsLoader } from "@astrojs/starlight/loaders";
        import { docsSchema } from "@astrojs/starlight/schema";
        export const collections = { docs: defineCollection({ loader: docsLoader(), schema: docsSchema() }) };`,
      // Starlight navigates on the client only with Astro's router.
      "src/components/Head.astro": `${recipe["src/components/Head.astro"].replace("---\n", '---\nimport { ClientRouter } from "astro:transitions";\n')}<ClientRouter />`,
      ...below("public", example),
    }),
    dev: "astro dev",
  },
};

async function expectFirstPage(page) {
  const entry = page.locator("plan-lens .entry", { hasText: "aws_sqs_queue.jobs" });
  // A dev server compiles on the first request.
  await expect(entry).toContainText(/will be created.*predicted.*jobs-2/, { timeout: 120_000 });
}

async function expectSecondPage(page) {
  const [upgrade, fetched, failing] = [0, 1, 2].map((index) => page.locator("plan-lens").nth(index));
  await expect(upgrade.locator(".entry")).toContainText('"v1" → "v2"');
  await expect(upgrade.locator(".summary")).toContainText("1 to destroy");
  await expect(upgrade.locator(".entry")).toContainText("db.tf");
  await expect(fetched.locator(".entry")).toContainText("fetched");
  await expect(failing.getByRole("alert")).toContainText("Invalid index");
}

/** Goes to the second page and back, without a page being loaded. */
async function read(page) {
  await page.evaluate(() => Object.assign(window, { isSamePage: true }));
  for (const expectPage of [expectSecondPage, expectFirstPage]) {
    await page.getByRole("link", { name: "Onward" }).click();
    await expectPage(page);
  }
  expect(await page.evaluate(() => window.isSamePage)).toBe(true);
  await expect(page.getByText("Open in playground")).toHaveCount(0);
}

async function edit(page) {
  const line = page.locator("plan-lens > * pre, plan-lens > pre").getByText("aws_sqs_queue").first();
  await line.click();
  await page.keyboard.press("End");
  await page.keyboard.type('\npolicy = "a/b"');
  await expect(page.locator("plan-lens .entry")).toContainText(/policy\s*= "a\/b"/);
  expect(page.workers()).toHaveLength(1);
}

const packed = packOnce();
test.use({ viewport: { width: 1280, height: 1800 } });

for (const [name, { settings, pages, files, dev }] of Object.entries(generators)) {
  test(`${name} shows plans across navigation, built and in its dev server`, async ({ page }, testInfo) => {
    const folder = join(packed.scratch, name);
    cpSync(join(projectRoot, "web/tests/sites", name.toLowerCase()), folder, { recursive: true });
    const quietly = "--ignore-scripts --no-audit --no-fund --loglevel=error";
    run(`npm ci ${quietly}`, folder);
    run(`npm install --no-save ${quietly} "${packed.tarball}"`, folder);
    const recipe = recipeOf(name, settings);
    writeFiles(folder, { ...recipe.files, ...files(pagesOf(pages), recipe.files) });
    run(`npm pkg set "scripts.build=${recipe.build}"`, folder);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));

    await test.step("built", async () => {
      expect(run(`npm run build -- --base=${subPath}`, folder)).toContain("Prepared 4 examples");
      const built = join(folder, recipe.build.split(" ").at(-1));
      const telling = Object.entries(filesBelow(built)).filter(([, bytes]) =>
        bytes.includes(`${folder}/node_modules/planlens`),
      );
      expect(telling.map(([path]) => path)).toEqual([]);
      const site = await serveSite(pathToFileURL(`${built}/`));
      await page.goto(site.url);
      await expectFirstPage(page);
      await read(page);
      expect(site.requests.filter(({ path }) => /\.(wasm|bin)$/.test(path))).toEqual([]);
      for (const colorScheme of ["dark", "light"]) {
        await page.emulateMedia({ colorScheme });
        await page.reload();
        await expectFirstPage(page);
        await expect(page.locator("plan-lens .embed")).toHaveCSS("color-scheme", colorScheme);
        await page.screenshot({
          path: testInfo.outputPath(`${colorScheme}.png`),
          clip: { x: 0, y: 0, width: 1280, height: 950 },
        });
      }
      await edit(page);
      await read(page);
      site.close();
    });

    await test.step("in the dev server", () =>
      withDevServer(dev, folder, subPath, async (url) => {
        await page.goto(url);
        await expectFirstPage(page);
        await read(page);
        await edit(page);
      }));
    expect(faults).toEqual([]);
  });
}
