// Measures what a documentation page with prepared embeds costs a reader who only reads.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { filesBelow } from "../binary.ts";
import { engineFolder, siteFolder } from "../bundles.ts";
import { projectRoot } from "../commands.ts";
import { systemChromium } from "../tools.ts";
import { heading, judged, row } from "./report.ts";

/** Writes one page with each of the playground's examples, and gives their number. */
function writeSite(folder: string): number {
  const examples = join(projectRoot, "web/examples");
  const names = readdirSync(examples, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? entry.name : [],
  );
  cpSync(siteFolder, join(folder, "planlens"), { recursive: true });
  for (const name of names) {
    cpSync(join(examples, name), join(folder, name), { recursive: true });
    const files = Object.keys(filesBelow(join(examples, name)));
    writeFileSync(join(folder, name, "files.json"), JSON.stringify({ files }));
  }
  const embeds = names.map((name) => `<plan-lens editable src="${name}/files.json"></plan-lens>`);
  const script = '<script type="module" src="planlens/embed.js"></script>';
  writeFileSync(join(folder, "index.html"), `<!doctype html>${script}${embeds.join("")}`);
  return names.length;
}

export async function measureEmbeds(folder: string): Promise<void> {
  const count = writeSite(folder);
  execFileSync(process.execPath, [join(engineFolder, "node-prepare.js"), folder]);
  const server = await preview({ configFile: false, build: { outDir: folder }, preview: { host: "127.0.0.1" } });
  const browser = await chromium.launch({ executablePath: systemChromium() });
  try {
    const page = await browser.newPage({ viewport: { width: 900, height: 500 * count } });
    const bodies: Promise<Buffer>[] = [];
    let hasEngine = false;
    page.on("request", (request) => {
      hasEngine ||= request.url().endsWith(".wasm");
    });
    page.on("response", (response) => response.url().endsWith(".wasm") || bodies.push(response.body()));
    await page.goto(server.resolvedUrls?.local[0] ?? "");
    for (const embed of await page.locator("plan-lens").all()) await embed.locator(".summary").waitFor();

    const received = await Promise.all(bodies);
    const kilobytes = (parts: Buffer[]) => parts.reduce((sum, part) => sum + part.length, 0) / 1000;
    const [plain, compressed] = [kilobytes(received), kilobytes(received.map((body) => brotliCompressSync(body)))];
    const measured = `${compressed.toFixed(0)} kB with brotli, ${plain.toFixed(0)} kB without, and ${hasEngine ? "the" : "no"} engine`;
    heading("Reading documentation", ["what", "target", "measured"]);
    row(
      `a page with ${count} prepared embeds`,
      "300 kB, and no engine",
      judged(measured, compressed < 300 && !hasEngine),
    );
  } finally {
    await browser.close();
    await server.close();
  }
}
