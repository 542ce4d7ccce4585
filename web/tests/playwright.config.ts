import { defineConfig } from "@playwright/test";
import { systemChromium } from "../../scripts/tools.ts";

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
    launchOptions: { executablePath: systemChromium() },
  },
  projects: [
    { name: "tests", testMatch: "*.test.ts" },
    { name: "packages", testMatch: "*.install.ts", timeout: 600_000 },
    { name: "benchmarks", testMatch: "*.bench.ts" },
  ],
});
