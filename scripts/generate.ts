// Rewrites the generated files that are committed: the TypeScript types of the engine's calls, and the report's bundle.
import { run } from "./commands.ts";

run("go", ["test", "./engine/internal/workbench", "-run", "TypeScript", "-update"]);
