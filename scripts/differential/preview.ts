// Answers each line of options on standard input with one line of plan JSON, from the built package.
import { createInterface } from "node:readline";

// Named indirectly, so that the types can be checked before anything is built.
const built = "planlens";
const { createEngine }: typeof import("../../web/client/node.ts") = await import(built);
const engine = await createEngine();
for await (const line of createInterface({ input: process.stdin })) {
  const { plan, diagnostics } = await engine.preview(JSON.parse(line));
  console.log(JSON.stringify(plan ?? { errored: true, diagnostics }));
}
await engine.dispose();
