// Usage: npm test [-- STAGE...]
import { run, runPackage, wasmTarget } from "./commands.ts";
import { installGolangci } from "./tools.ts";

const stages: Record<string, () => void | Promise<void>> = {
  lint() {
    runPackage("@biomejs/biome", ["ci"]);
    runPackage("typescript", []);
    run("go", ["mod", "tidy", "-diff"]);
    run(installGolangci(), ["run"]);
    run(installGolangci(), ["run", "./wasm"], wasmTarget);
  },
  go() {
    run("go", ["test", "./..."]);
  },
  build() {
    runPackage("tsx", ["scripts/build.ts"]);
  },
};

const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(stages)) {
  const stage = stages[name];
  if (!stage) {
    console.error(`There is no stage "${name}". The stages are ${Object.keys(stages).join(", ")}.`);
    process.exit(1);
  }
  console.log(`\n== ${name}`);
  await stage();
}
