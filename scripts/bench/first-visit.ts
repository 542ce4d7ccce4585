// Times a first visit to the playground, over a slow line from a host that compresses with brotli.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { chromium } from "@playwright/test";
import { siteFolder } from "../bundles.ts";
import { systemChromium } from "../tools.ts";
import { median } from "./processes.ts";

const line = { offline: false, latency: 40, downloadThroughput: 10e6 / 8, uploadThroughput: 10e6 / 8 };

const types: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

const compressedFiles = new Map<string, Buffer>();

/** Gives a file of the site as a host sends it. */
export function compressed(path: string): Buffer {
  const params = { [constants.BROTLI_PARAM_LGWIN]: constants.BROTLI_MAX_WINDOW_BITS };
  const bytes = compressedFiles.get(path) ?? brotliCompressSync(readFileSync(join(siteFolder, path)), { params });
  compressedFiles.set(path, bytes);
  return bytes;
}

/** In milliseconds. The first two count from the start of the navigation. */
export interface FirstVisit {
  readable: number;
  live: number;
  download: number;
}

declare global {
  interface Window {
    firstVisit: Promise<FirstVisit>;
  }
}

/** Runs in the page. A plan is readable once a frame has been painted with its objects and their attributes. */
function watchVisit(): void {
  const painted = (selector: string) =>
    new Promise<number>((resolve) => {
      const look = () =>
        document.querySelector(selector) ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
      requestAnimationFrame(look);
    });
  const moments = [".planning:not(:has(.pending)) .entry .value", '.planning[aria-busy="false"] .entry'].map(painted);
  window.firstVisit = Promise.all(moments).then(([readable = 0, live = 0]) => {
    const engine = performance.getEntriesByType("resource").find(({ name }) => name.endsWith(".wasm"));
    return { readable, live, download: engine?.duration ?? Number.NaN };
  });
}

/** Gives the medians of five visits, each with an empty cache. */
export async function timeFirstVisit(): Promise<FirstVisit> {
  const server = createServer((request, response) => {
    const path = new URL(request.url ?? "", "http://site").pathname.slice(1) || "index.html";
    if (!existsSync(join(siteFolder, path))) return void response.writeHead(404).end();
    const type = types[extname(path)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-encoding": "br" }).end(compressed(path));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await chromium.launch({ executablePath: systemChromium() });
  const visits: FirstVisit[] = [];
  try {
    // One more comes first, during which the files are compressed.
    while (visits.length <= 5) {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
      const devtools = await page.context().newCDPSession(page);
      await devtools.send("Network.enable");
      await devtools.send("Network.emulateNetworkConditions", line);
      await page.addInitScript({ content: `var __name = (value) => value; (${watchVisit})()` });
      await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`, { timeout: 0 });
      visits.push(await page.evaluate(() => window.firstVisit));
      await page.close();
    }
  } finally {
    await browser.close();
    server.close();
  }
  const middle = (name: keyof FirstVisit) => median(visits.slice(1).map((visit) => visit[name]));
  return { readable: middle("readable"), live: middle("live"), download: middle("download") };
}
