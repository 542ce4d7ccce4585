// Usage: npm test [-- STAGE...]
import { goEnv, run, runPackage, wasmTarget } from "./commands.ts";
import { installChromium, installFirefox, installGolangci } from "./tools.ts";

// The build has this flag too. With it, the linters, the tests and their copies of the module share what is compiled.
process.env.GOFLAGS = `${goEnv("GOFLAGS")} -trimpath`;

const stages: Record<string, () => void> = {
  lint() {
    runPackage("@biomejs/biome", ["ci"]);
    runPackage("typescript", []);
    run("go", ["mod", "tidy", "-diff"]);
    run(installGolangci(), ["run"]);
    run(installGolangci(), ["run", "./wasm"], wasmTarget);
  },
  report() {
    // Vite sets NODE_ENV in the process that it builds in, and the later stages would inherit that.
    runPackage("tsx", ["scripts/check-report.ts"]);
  },
  go() {
    run("go", ["test", "-timeout=20m", "./..."]);
  },
  build() {
    runPackage("tsx", ["scripts/build.ts"]);
  },
  wasm() {
    run("go", ["run", "./scripts/differential", "-against", "wasm"]);
  },
  browser() {
    installChromium();
    runPackage("@playwright/test", ["test", "--config", "web/tests", "--project", "packages", "limits", "tests"]);
  },
  sites() {
    installChromium();
    runPackage("@playwright/test", ["test", "--config", "web/tests", "--project", "sites"]);
  },
  firefox() {
    installFirefox();
    runPackage("@playwright/test", ["test", "--config", "web/tests", "--project", "firefox"]);
  },
};

// These take many minutes, and run only when they are named.
const slow = ["sites", "firefox"];
const usual = Object.keys(stages).filter((name) => !slow.includes(name));
const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : usual) {
  const stage = stages[name];
  if (!stage) {
    console.error(`There is no stage "${name}". The stages are ${Object.keys(stages).join(", ")}.`);
    process.exit(1);
  }
  console.log(`\n== ${name}`);
  stage();
}
