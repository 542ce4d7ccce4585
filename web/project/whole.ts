// A plan's whole view, as the HTML report holds it. It is plain data with secrets masked, so a build can work it out
// ahead of time and publish it, and sourceOfWhole can show it with no engine.
import type { Caller } from "../client/connection.ts";
import type { Diagnostic, VariableSource, Whole } from "../client/model.ts";
import { type Project, planParamsOf } from "./project.ts";

export interface Planned {
  /** Absent on errors. */
  whole?: Whole;
  diagnostics: Diagnostic[];
}

/** The variables win over those of the project's settings. */
export async function planWhole(engine: Caller, project: Project, variables?: VariableSource[]): Promise<Planned> {
  const { whole, diagnostics = [] } = await (project.inspected
    ? engine.callWithShards("inspect", { file: project.inspected, isWhole: true }, project.files)
    : engine.callWithShards("whole", { ...planParamsOf(project), variables }, project.files));
  return { whole, diagnostics };
}
