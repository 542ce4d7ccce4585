import { defineConfig } from "@playwright/test";
import { systemChromium, systemFirefox } from "../../scripts/tools.ts";

const executablePath = systemChromium();

// A test's page is closed before V8's optimising compiler would pay off.
const quickStart = { launchOptions: { args: ["--js-flags=--liftoff-only", "--disable-gpu"], executablePath } };

export default defineConfig({
  outputDir: "../../test-results",
  forbidOnly: Boolean(process.env.CI),
  fullyParallel: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    // Only the tests of working offline have the whole site fetched.
    serviceWorkers: "block",
    launchOptions: { executablePath },
  },
  projects: [
    { name: "packages", testMatch: "*.install.ts", timeout: 600_000, use: quickStart },
    { name: "sites", testMatch: "*.sites.ts", timeout: 900_000, workers: 1, use: quickStart },
    // The stack that the limits guard must be used as in a user's browser.
    { name: "limits", testMatch: "limits.test.ts" },
    { name: "tests", testMatch: "*.test.ts", testIgnore: "limits.test.ts", use: quickStart },
    {
      name: "firefox",
      testMatch: "*.test.ts",
      grepInvert: /@chromium/,
      // This channel drives an ordinary Firefox through WebDriver BiDi, where Playwright otherwise needs a build of its own.
      // From 1.65, Playwright sends a command that Firefox 153 ESR lacks, so package.json holds it back.
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: {
          executablePath: systemFirefox(),
          firefoxUserPrefs: { "javascript.options.wasm_optimizingjit": false },
        },
      },
    },
    { name: "benchmarks", testMatch: "*.bench.ts", workers: 1 },
  ],
});
