// A plan's whole view, as the HTML report holds it. It is plain data with secrets masked, so a build can work it out
// ahead of time and publish it, and sourceOfWhole can show it with no engine.
import type { Connection } from "../client/connection.ts";
import type { Diagnostic, Whole } from "../client/model.ts";
import { type Project, planParamsOf } from "./project.ts";

export interface Planned {
  /** Absent on errors. */
  whole?: Whole;
  diagnostics: Diagnostic[];
}

export async function planWhole(engine: Connection, project: Project): Promise<Planned> {
  const { whole, diagnostics = [] } = await engine.callWithShards("whole", planParamsOf(project), project.files);
  return { whole, diagnostics };
}
