// Programs that the checks need and that npm does not install.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { findOnPath, goEnv, projectRoot, run, runPackage } from "./commands.ts";

const golangciVersion = "2.12.2";

/** Gives the path of the pinned golangci-lint, installing it on first use. */
export function installGolangci(): string {
  const folder = join(projectRoot, ".tools", `golangci-lint-${golangciVersion}`);
  const program = join(folder, "bin", `golangci-lint${goEnv("GOEXE")}`);
  if (existsSync(program)) return program;
  const micromamba = findOnPath("micromamba");
  if (micromamba) {
    const channel = ["--override-channels", "--channel", "conda-forge"];
    run(micromamba, ["create", "--yes", "--quiet", "--prefix", folder, ...channel, `golangci-lint=${golangciVersion}`]);
  } else {
    console.log("Building golangci-lint. This takes a few minutes, once.");
    run("go", ["install", `github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v${golangciVersion}`], {
      GOBIN: join(folder, "bin"),
    });
  }
  return program;
}

/** The Chromium on PATH; the headless shell opens a page soonest. Without one, Playwright uses its own. */
export function systemChromium(): string | undefined {
  return findOnPath("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome");
}

export function installChromium(): void {
  if (systemChromium()) return;
  // A bare container lacks the libraries that Playwright's own build needs, and Debian's package brings them.
  if (isRootOnDebian()) installFromDebian("chromium-headless-shell");
  else runPackage("@playwright/test", ["install", "chromium"]);
}

/** The Firefox on PATH. Without one, Playwright looks where the system's installer puts it. */
export function systemFirefox(): string | undefined {
  return findOnPath("firefox-esr", "firefox");
}

export function installFirefox(): void {
  if (!systemFirefox() && isRootOnDebian()) installFromDebian("firefox-esr");
}

function installFromDebian(browser: string): void {
  run("apt-get", ["update"]);
  const packages = [browser, "fonts-liberation"];
  run("apt-get", ["install", "--yes", "--no-install-recommends", ...packages], { DEBIAN_FRONTEND: "noninteractive" });
}

function isRootOnDebian(): boolean {
  const release = "/etc/os-release";
  return process.getuid?.() === 0 && existsSync(release) && /^ID=debian$/m.test(readFileSync(release, "utf8"));
}
