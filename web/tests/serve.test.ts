import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { buildBinary, embedPage, filesBelow } from "../../scripts/binary.ts";
import { siteFolder } from "../../scripts/bundles.ts";
import { expect, stateWith, test } from "./playground.ts";

const module = (input) => `resource "terraform_data" "inner" { input = "${input}" }`;

test("planlens serve opens a folder, and follows the edits on disk", async ({ app, site }, testInfo) => {
  testInfo.setTimeout(600_000);
  const binary = testInfo.outputPath("planlens");
  embedPage(filesBelow(siteFolder));
  buildBinary(binary);
  app.write({
    "live/main.tf": `resource "terraform_data" "a" { input = basename(path.cwd) }
      module "shared" { source = "../shared" }`,
    "live/terraform.tfstate": stateWith({ inputs: { a: "old" } }),
    "live/notes.txt": "no plan reads this",
    "shared/main.tf": module("first"),
  });
  const server = spawn(binary, ["serve", join(app.scratch, "live")], { stdio: ["ignore", "pipe", "inherit"] });
  try {
    const [url] = String(await once(server.stdout, "data")).match(/http:\S+/);
    site.url = new URL(".", url).href;
    await app.visit(url);
    await expect(app.entry("terraform_data.a")).toContainText('"old" → "live"');
    await expect(app.tree).not.toContainText("notes.txt");

    await app.replaceText(`module "shared" { source = "../shared" }\noutput "typed" { value = "here" }`);
    app.write({ "shared/main.tf": module("second") });
    await expect(app.entry("terraform_data.inner")).toContainText('"second"');
    await expect(app.entry("typed")).toBeVisible();

    app.write({ "live/more.tf": 'output "added" { value = 1 }' });
    await expect(app.entry("added")).toBeVisible();
  } finally {
    server.kill();
  }
  await expect(app.notice).toContainText("has stopped");
});
