export type { ChangeJSON, Engine, EngineOptions, PlanJSON, PreviewResult } from "./engine.ts";
export type { Diagnostic, Overview as View } from "./model.ts";
export type { PreviewOptions } from "./options.ts";
