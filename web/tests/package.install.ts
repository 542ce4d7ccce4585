// Installs the package as users do, in empty folders outside the checkout.
import { execSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { projectRoot } from "../../scripts/commands.ts";
import { serveSite } from "./site.ts";

// Settings that npm passes to its scripts would point the inner npm at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|config_(local_)?prefix)|^FORCE_COLOR/i.test(name)),
);
const run = (command, cwd) => execSync(command, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

let scratch;
let tarball;
test.describe.configure({ mode: "default" });
test.beforeAll(() => {
  scratch = mkdtempSync(join(tmpdir(), "planlens-"));
  tarball = join(
    scratch,
    run(`npm pack --silent --ignore-scripts --pack-destination "${scratch}"`, projectRoot).trim(),
  );
});
test.afterAll(() => rmSync(scratch, { recursive: true }));

function install(name, packages, files) {
  const folder = join(scratch, name);
  for (const [path, text] of Object.entries({ "package.json": '{"type": "module"}', ...files })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  run(`npm install --no-audit --no-fund ${packages.map((one) => `"${one}"`).join(" ")}`, folder);
  return folder;
}

const preview = `import { createEngine } from "planlens";
  const engine = await createEngine();
  const { view } = await engine.preview({ files: { "main.tf": 'resource "openstack_networking_network_v2" "a" {}' } });
  console.log(view?.rows?.[0]?.action, view?.rows?.[0]?.grade);`;

test("the tarball needs no Go, previews from Node, and has types", () => {
  const folder = install("tarball", [tarball], {
    "preview.js": preview,
    "typed.ts": `${preview}\n// @ts-expect-error\nengine.preview({ files: {}, mode: "other" });`,
  });
  expect(execSync(`"${process.execPath}" preview.js`, { cwd: folder, env: {}, encoding: "utf8" })).toBe(
    "create predicted\n",
  );
  run(
    `node "${join(projectRoot, "node_modules/typescript/bin/tsc")}" --noEmit --strict --module nodenext typed.ts`,
    folder,
  );
});

test("a git URL builds itself, and previews from Node", () => {
  const folder = install(
    "git",
    [`git+${pathToFileURL(projectRoot)}#${run("git rev-parse HEAD", projectRoot).trim()}`],
    { "preview.js": preview },
  );
  expect(run("node preview.js", folder)).toBe("create predicted\n");
});

const bundlers = {
  vite: [["vite@8"], "vite build --base ./", { "index.html": '<script type="module" src="./preview.js"></script>' }],
  webpack: [
    ["webpack@5", "webpack-cli@6"],
    "webpack --mode production ./preview.js",
    { "dist/index.html": '<script src="main.js"></script>' },
  ],
};
for (const [name, [packages, command, files]] of Object.entries(bundlers)) {
  test(`createEngine works in a build of ${name}`, async ({ page }) => {
    const folder = install(name, [tarball, ...packages], { "preview.js": preview, ...files });
    run(`npx ${command}`, folder);
    const site = await serveSite(pathToFileURL(join(folder, "dist/")));
    const printed = page.waitForEvent("console", (message) => message.type() === "log");
    await page.goto(site.url);
    expect((await printed).text()).toBe("create predicted");
    site.close();
  });
}

test("a VitePress site shows live plans across client-side navigation", async ({ page }) => {
  const manual = readFileSync(join(projectRoot, "docs/embedding.md"), "utf8");
  const [config, theme] = [...manual.matchAll(/```js\n(.*?)```/gs)].map((match) => match[1]);
  const pageOf = (link, code) =>
    `[Next](./${link})\n\n<plan-lens editable>\n\n\`\`\`hcl:line-numbers\n${code}\n\`\`\`\n\n</plan-lens>\n`;
  const folder = install("vitepress", [tarball, "vitepress@1"], {
    ".vitepress/config.js": config,
    ".vitepress/theme/index.js": theme,
    "index.md": pageOf("second", 'resource "tls_private_key" "first" {\n  algorithm = "RSA"\n}'),
    "second.md": pageOf("index", 'output "second" {\n  value = "${upper("b")}!"\n}'),
  });
  run("npx vitepress build --base /some/sub-path/", folder);
  const site = await serveSite(pathToFileURL(join(folder, ".vitepress/dist/")));

  await page.goto(site.url);
  const entry = page.locator("plan-lens .entry");
  await expect(entry).toContainText(/tls_private_key.first will be created.*predicted/);
  const [worker] = page.workers();
  await page.getByRole("link", { name: "Next" }).click();
  await expect(entry).toContainText('"B!"');
  await page.getByRole("link", { name: "Next" }).click();
  await expect(entry).toContainText("tls_private_key.first");
  expect(page.workers()).toEqual([worker]);

  await page.getByRole("switch").first().click();
  await expect(page.locator("plan-lens .embed")).toHaveCSS("color-scheme", "dark");
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByRole("textbox").press("ControlOrMeta+a");
  await page.keyboard.insertText('output "edited" { value = 1 }');
  await expect(entry).toContainText("edited");
  site.close();
});
