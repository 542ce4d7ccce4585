// Installs the package as users do, in empty folders outside the checkout.
import { execSync } from "node:child_process";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { filesBelow } from "../../scripts/binary.ts";
import { projectRoot } from "../../scripts/commands.ts";
import { packOnce, run, withDevServer, writeFiles } from "./installing.ts";
import { serveSite } from "./site.ts";

const packed = packOnce();

function install(name, packages, files) {
  const folder = join(packed.scratch, name);
  writeFiles(folder, { "package.json": '{"type": "module"}', ...files });
  run(`npm install --no-audit --no-fund ${packages.map((one) => `"${one}"`).join(" ")}`, folder);
  return folder;
}

const preview = `import { createEngine } from "planlens";
  const engine = await createEngine();
  const { view } = await engine.preview({ files: { "main.tf": 'resource "openstack_networking_network_v2" "a" {}' } });
  console.log(view?.rows?.[0]?.action, view?.rows?.[0]?.grade);`;

test("the tarball needs no Go, previews from Node, and has types", () => {
  const folder = install("tarball", [packed.tarball], {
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

const embedding = `import "planlens/embed.js";
  document.body.insertAdjacentHTML("beforeend", '<plan-lens><pre>output "embedded" { value = 1 }</pre></plan-lens>');
  ${preview}`;

async function expectPlans(page, url) {
  const printed = page.waitForEvent("console", (message) => message.type() === "log");
  await page.goto(url);
  expect((await printed).text()).toBe("create predicted");
  await expect(page.locator("plan-lens .entry")).toContainText("embedded");
  // The playground is not among what a bundler serves.
  await expect(page.getByText("Open in playground")).toHaveCount(0);
}

const bundlers = {
  vite: [["vite@8"], "vite build --base ./", { "index.html": '<script type="module" src="./preview.js"></script>' }],
  webpack: [
    ["webpack@5", "webpack-cli@6"],
    "webpack --mode production ./preview.js",
    { "dist/index.html": '<script defer src="main.js"></script>' },
  ],
};
for (const [name, [packages, command, files]] of Object.entries(bundlers)) {
  test(`createEngine and the embed work with ${name}, which publishes no path of this machine`, async ({ page }) => {
    const folder = install(name, [packed.tarball, ...packages], { "preview.js": embedding, ...files });
    run(`npx ${command}`, folder);
    const built = Object.entries(filesBelow(join(folder, "dist")));
    expect(built.filter(([, bytes]) => bytes.includes(basename(packed.scratch))).map(([path]) => path)).toEqual([]);
    const site = await serveSite(pathToFileURL(join(folder, "dist/")));
    await expectPlans(page, site.url);
    site.close();
    if (name === "vite") await withDevServer("vite", folder, "/", (url) => expectPlans(page, url));
  });
}
