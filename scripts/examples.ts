// Plans the playground's examples with the engine that has been built.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Connection } from "../web/client/connection.ts";
import { nodePlatform } from "../web/client/node-platform.ts";
import { examples, projectOfExample } from "../web/examples/index.ts";
import { type Planned, planWhole } from "../web/project/whole.ts";
import { filesBelow } from "./binary.ts";
import { projectRoot } from "./commands.ts";

export async function planExamples(engineFolder: string): Promise<Record<string, Planned>> {
  const engine = await Connection.open(nodePlatform(pathToFileURL(`${engineFolder}/`)));
  const plans: Record<string, Planned> = {};
  for (const example of examples) {
    const files = new Map(Object.entries(filesBelow(join(projectRoot, "web/examples", example.id))));
    const planned = await planWhole(engine, projectOfExample(example, files));
    if (!planned.whole) throw new Error(`The example ${example.id} has errors: ${JSON.stringify(planned.diagnostics)}`);
    plans[example.id] = planned;
  }
  engine.cancel();
  return plans;
}
