// An embed on a network that is slow or fails.
import { readFileSync } from "node:fs";
import { constants, createGzip } from "node:zlib";
import { expect } from "@playwright/test";
import { embedOf, holdBack, test } from "./embedding.ts";
import { zipOf } from "./mirrors.ts";

const queue = 'resource "aws_sqs_queue" "a" { name = "a" }';

test("the engine's download shows its progress, also when it is compressed", async ({ host, site }) => {
  const wasm = readFileSync(new URL("../../dist/engine/planlens.wasm", import.meta.url));
  const half = Math.floor(wasm.length * 0.505);
  // The second half is only stored, so that half of the engine is far less than half of what is sent.
  const gzip = createGzip({ level: 1 });
  const parts = [];
  gzip.on("data", (part) => parts.push(part)).write(wasm.subarray(0, half));
  await new Promise((flushed) => gzip.params(0, constants.Z_DEFAULT_STRATEGY, flushed));
  const first = Buffer.concat(parts.splice(0));
  await new Promise((ended) => gzip.on("end", ended).end(wasm.subarray(half)));
  const rest = Buffer.concat(parts);
  let finish;
  site.pages["engine/planlens.wasm"] = (response) => {
    response.writeHead(200, {
      "access-control-allow-origin": "*",
      "content-type": "application/wasm",
      "content-encoding": "gzip",
      "content-length": first.length + rest.length,
    });
    response.write(first);
    finish = () => response.end(rest);
  };
  const embed = await host(embedOf('output "a" { value = 1 }'));
  await expect(embed.getByRole("progressbar", { name: "Loading the engine" })).toHaveJSProperty("value", 0.5);
  finish();
  await expect(embed.locator(".entry")).toContainText("a is added");
  await expect(embed.getByRole("progressbar")).toHaveCount(0);
});

test("each download that fails can be tried again", async ({ host, page, site, browserName }) => {
  const refused = ["embed-start", "a.zip", "assets.js", ".wasm", "browser-worker", ".bin"];
  site.refuses = (path) => refused.some((part) => path.includes(part));
  site.pages["a.zip"] = zipOf({ "main.tf": queue });
  const embed = await host(`<plan-lens src="${site.url}a.zip"></plan-lens>`);
  const messages = [
    "planlens could not be loaded",
    "a.zip could not be fetched (404)",
    "The engine could not be loaded",
    "planlens.wasm answered 404",
    "Its worker could not be loaded",
    "1 warning",
  ];
  for (const message of messages) {
    await expect(embed.locator(".frame").first()).toContainText(message);
    if (/embed-start|assets/.test(refused.shift()) && browserName === "firefox") {
      await expect(embed.locator(".frame").first()).toContainText("or reload the page");
      await page.reload();
    } else {
      await page.getByRole("button", { name: "Try again" }).click();
    }
  }
  await expect(embed.locator(".grade")).toContainText("predicted");
  await expect(page.getByRole("button", { name: "Try again" })).toHaveCount(0);
});

test("an embed that has waited for a shard does not then wait out a runaway", async ({ host, page }) => {
  const release = await holdBack(page, /\.bin$/);
  await page.setViewportSize({ width: 600, height: 2000 });
  // However fast the machine, the runaway never answers.
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request) {
      const isRunaway = request.stored.some(([, bytes]) => new TextDecoder().decode(bytes).includes("endless"));
      if (isRunaway) window.runaways = (window.runaways ?? 0) + 1;
      else post.call(this, request);
    };
  });
  const waiting = await host(embedOf(queue) + embedOf("# endless"));
  await page.waitForFunction(() => window.runaways > 0);
  release();
  await expect(waiting.locator(".grade")).toContainText("predicted");
  await expect(page.locator("plan-lens").nth(1).locator(".empty")).toHaveText("Planning…");
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("the service worker of an earlier playground does not hand an embed its worker", async ({ page, site }) => {
    // It answers as that of the first release does: from its cache, whatever the query.
    site.pages["engine/old.js"] = `addEventListener("fetch", (event) => {
      if (new URL(event.request.url).pathname.endsWith("/engine/browser-worker.js"))
        event.respondWith(new Response("throw new Error('old')", { headers: { "content-type": "text/javascript" } }));
    });`;
    // The page is outside its scope, and so gets all else from the network.
    site.pages["page.html"] = embedOf('output "a" { value = 1 }');
    await page.goto(`${site.url}page.html`);
    await page.evaluate(async () => {
      const registration = await navigator.serviceWorker.register("engine/old.js");
      while (registration.active?.state !== "activated") await new Promise(requestAnimationFrame);
    });
    await page.addScriptTag({ type: "module", url: "embed.js" });
    await expect(page.locator(".entry")).toContainText("a is added");
  });
});
