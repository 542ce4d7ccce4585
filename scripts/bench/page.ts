// Times the playground in Chromium.

import { type BrowserContext, chromium, type Page } from "@playwright/test";
import { zipSync } from "fflate";
import { preview } from "vite";
import { filesBelow } from "../binary.ts";
import { siteFolder } from "../bundles.ts";
import { systemChromium } from "../tools.ts";
import type { Edit, Input } from "./inputs.ts";
import { watchMemoryOf } from "./memory.ts";
import { median } from "./processes.ts";

declare global {
  interface Window {
    /** When the latest key went down, and when each plan was on screen. */
    timing: { keyAt: number; paintedAt: number[]; failures: string[] };
  }
}

/** Runs in the page. A plan is painted at the end of the first frame after the worker has answered with it. */
function watchPlans(): void {
  const timing: Window["timing"] = { keyAt: 0, paintedAt: [], failures: [] };
  window.timing = timing;
  addEventListener("keydown", (event) => Object.assign(timing, { keyAt: event.timeStamp }), true);
  window.Worker = class extends Worker {
    override postMessage(request: { method: string }): void {
      const onAnswer = ({ data }: MessageEvent<{ json: Uint8Array }>) => {
        const start = new TextDecoder().decode(data.json.subarray(0, 400));
        if (start.includes('"overview"')) {
          requestAnimationFrame(() => setTimeout(() => timing.paintedAt.push(performance.now())));
        } else if (!start.includes("missingShards")) timing.failures.push(start);
      };
      if (request.method === "plan") this.addEventListener("message", onAnswer, { once: true });
      super.postMessage(request);
    }
  };
}

/** Does something, and gives the page's time at which the next plan is painted. */
async function painted(page: Page, act: () => Promise<unknown>): Promise<number> {
  const before = await page.evaluate(() => window.timing?.paintedAt.length ?? 0);
  await act();
  await page.waitForFunction((count) => window.timing.paintedAt.length > count, before, { polling: 20 });
  return page.evaluate((index) => window.timing.paintedAt[index] ?? Number.NaN, before);
}

export class Playground {
  readonly #context: BrowserContext;
  readonly #url: string;
  readonly close: () => Promise<void>;

  private constructor(context: BrowserContext, url: string, close: () => Promise<void>) {
    this.#context = context;
    this.#url = url;
    this.close = close;
  }

  /** The profile is on disk, since only then does Chromium keep compiled code as it does for a user. */
  static async start(profile: string): Promise<Playground> {
    const server = await preview({ configFile: false, build: { outDir: siteFolder }, preview: { host: "127.0.0.1" } });
    const context = await chromium.launchPersistentContext(profile, {
      executablePath: systemChromium(),
      viewport: { width: 1440, height: 900 },
    });
    await context.addInitScript({ content: `var __name = (value) => value; (${watchPlans})()` });
    return new Playground(context, server.resolvedUrls?.local[0] ?? "", async () => {
      await context.close();
      await server.close();
    });
  }

  /** From navigation to the first example's plan, once the site is cached. */
  async timeFirstPlan(): Promise<number> {
    const samples: number[] = [];
    for (let visit = 0; visit <= 5; visit++) {
      const page = await this.#context.newPage();
      samples.push(await painted(page, () => page.goto(this.#url)));
      await page.waitForFunction(() => navigator.serviceWorker.controller);
      await page.close();
    }
    return median(samples.slice(1));
  }

  /** Gives, for each edit, the median time from a keystroke to the plan painted. `base` is a root module to compare with. */
  async timeEdits(input: Input, edits: Edit[], base?: string): Promise<number[]> {
    const page = await this.#context.newPage();
    await painted(page, () => page.goto(this.#url));
    await open(page, input, base);
    if (base) await painted(page, () => page.getByLabel("Compare with").selectOption(base));
    const medians: number[] = [];
    for (const edit of edits) medians.push(await timeEdit(page, edit));
    await page.close();
    return medians;
  }

  /** Gives the megabytes of the worker's memory after each hundred of a thousand edits. */
  async watchMemory(input: Input, edit: Edit): Promise<number[]> {
    const page = await this.#context.newPage();
    await painted(page, () => page.goto(this.#url));
    await open(page, input);
    await goTo(page, edit);
    const megabytes = await watchMemoryOf(page.workers()[0]);
    const [digits, sizes] = [otherDigits(edit), [] as number[]];
    for (let count = 1; count <= 1000; count++) {
      await page.keyboard.press("Shift+ArrowLeft");
      await painted(page, () => page.keyboard.press(digits[count % digits.length] ?? ""));
      if (count % 100 === 0) sizes.push(await megabytes());
    }
    await page.close();
    return sizes;
  }
}

async function open(page: Page, { folder, root }: Input, base?: string): Promise<void> {
  // The page offers only the roots that it finds, and an example is none unless the settings say so.
  const named = [root, base].map((path) => (path && path !== "." ? `root "${path}" {}\n` : "")).join("");
  const files = { ...filesBelow(folder), ...(named && { "planlens.hcl": Buffer.from(named) }) };
  const buffer = Buffer.from(zipSync(files, { level: 0 }));
  await page.getByRole("button", { name: "Open", exact: true }).click();
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: /^Files…/ }).click(),
  ]);
  await painted(page, () => chooser.setFiles({ name: "input.zip", mimeType: "application/zip", buffer }));
  const chosen = page.getByRole("combobox", { name: "Root module" });
  if (root !== "." && (await chosen.inputValue()) !== root) await painted(page, () => chosen.selectOption(root));
}

/** Puts the cursor where an edit is made. */
async function goTo(page: Page, { file, endingIn }: Edit): Promise<void> {
  await page.getByRole("navigation", { name: "Files" }).getByTitle(file, { exact: true }).click();
  await page.getByRole("textbox", { name: `Contents of ${file}` }).click();
  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type(endingIn);
  for (const key of ["Enter", "Escape", "ArrowRight"]) await page.keyboard.press(key);
}

const otherDigits = ({ endingIn }: Edit) => [..."0123456789"].filter((digit) => !endingIn.endsWith(digit));

/** A typist's pause between two keys. */
const keyInterval = 250;

async function timeEdit(page: Page, edit: Edit): Promise<number> {
  await goTo(page, edit);
  const samples: number[] = [];
  for (const digit of otherDigits(edit)) {
    await page.keyboard.press("Shift+ArrowLeft");
    await page.waitForTimeout(keyInterval);
    const paintedAt = await painted(page, () => page.keyboard.press(digit));
    samples.push(paintedAt - (await page.evaluate(() => window.timing.keyAt)));
  }
  return median(samples);
}
