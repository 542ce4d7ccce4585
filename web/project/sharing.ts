// Takes out of a project what its user has not agreed to pass on, and says so to whoever opens the rest.
import type { Screening } from "../client/model.ts";
import { decode } from "./bytes.ts";
import { join, relative } from "./paths.ts";
import { privacyOf } from "./privacy.ts";
import { isDownloaded, isStateOrPlan, type Project, withAllSettings, withFile, withoutFiles } from "./project.ts";
import type { Settings } from "./settings.ts";

export const categories = ["states", "variables", "credentials"] as const;
export type Category = (typeof categories)[number];

/** The paths of the files that may hold secrets. A file may be in several categories. */
export type Sensitive = Record<Category, string[]>;

/** The project's kinds must be those of its present content. */
export function sensitiveIn(project: Project, { variables = [], credentials = [] }: Screening): Sensitive {
  const files = [...project.files];
  const all = [project.settings, ...project.parked];
  const ticked = all.flatMap(({ varFiles }) => varFiles);
  const outputs = all.flatMap(({ root, remoteStates }) => Object.values(remoteStates).map((path) => join(root, path)));
  const isState = (path: string, bytes: Uint8Array) =>
    isStateOrPlan(project, path) ||
    project.kinds.get(path) === "values" ||
    privacyOf(path, bytes) === "private" ||
    outputs.includes(path);
  // An editor's copy, such as terraform.tfvars~, may set variables that are declared no longer.
  const isVariables = (path: string) =>
    /\.tfvars\b[^/]*$/i.test(path) || variables.includes(path) || ticked.includes(path);
  const states = files.filter(([path, bytes]) => isState(path, bytes)).map(([path]) => path);
  return {
    states,
    variables: [...project.files.keys()].filter(isVariables),
    credentials: credentials.filter((path) => !states.includes(path)),
  };
}

const valuesOf = ({ vars, env }: Settings) => [
  ...Object.keys(vars).map((name) => `the value of var.${name}`),
  ...Object.keys(env).map((name) => `-env ${name}`),
];

/** Names the values that were typed, for every root. */
export const typedValuesOf = ({ settings, parked }: Project) => [...new Set([settings, ...parked].flatMap(valuesOf))];

/** The engine warns of what this file of a root lists, as it does for a bundle. */
export const leftOutName = "planlens.left-out.json";

/** Each of the given roots that lacks something of its own is told so. The open root is told of everything. */
export function withoutSensitive(whole: Project, sensitive: Sensitive, included: Category[], roots: string[]): Project {
  const omitted = (category: Category) => (included.includes(category) ? [] : sensitive[category]);
  const leftOut = new Set(categories.flatMap(omitted));
  const hasValues = included.includes("variables");
  let shared = withAllSettings(
    withoutFiles(whole, (path) => leftOut.has(path)),
    ({ root, remoteStates }) => ({
      remoteStates: Object.fromEntries(Object.entries(remoteStates).filter(([, to]) => !leftOut.has(join(root, to)))),
      ...(hasValues ? {} : { vars: {}, env: {} }),
    }),
  );

  // What this browser had lost is lacking for the reader too.
  const lacking = [...new Set([...leftOut, ...whole.lost])].filter((path) => !shared.files.has(path));
  const all = [whole.settings, ...whole.parked];
  // A plan does without a state or a variable file. Any other file must not seem to be missing, and is listed apart.
  const isInput = (path: string) => isStateOrPlan(whole, path) || sensitive.variables.includes(path);
  for (const root of new Set([...roots, ...all.map(({ root }) => root)])) {
    const own = all.filter((settings) => settings.root === root);
    const isOwn = (path: string) =>
      root === "" ||
      path.startsWith(`${root}/`) ||
      own.some(({ state, varFiles }) => state === path || varFiles.includes(path));
    const others = root === whole.settings.root ? lacking.filter((path) => !isOwn(path)) : [];
    const paths = [...lacking.filter(isOwn), ...others].filter((path) => !isDownloaded(path));
    const names = (some: string[]) => some.map((path) => relative(root, path));
    const inputs = [...names(paths.filter(isInput)), ...(hasValues ? [] : own.flatMap(valuesOf))];
    shared = withLeftOut(shared, root, inputs, names(paths.filter((path) => !isInput(path))));
  }
  return shared;
}

function withLeftOut(project: Project, root: string, inputs: string[], files: string[]): Project {
  if (inputs.length + files.length === 0) return project;
  const path = join(root, leftOutName);
  const earlier = readLeftOut(project.files.get(path));
  const union = (before: unknown, more: string[]) => [...new Set([...(Array.isArray(before) ? before : []), ...more])];
  const leftOut = { version: 1, files: union(earlier.files, files), inputs: union(earlier.inputs, inputs) };
  return withFile(project, path, new TextEncoder().encode(JSON.stringify(leftOut, null, 2)));
}

function readLeftOut(bytes: Uint8Array = new Uint8Array()): Record<string, unknown> {
  try {
    return Object(JSON.parse(decode(bytes) ?? ""));
  } catch {
    return {};
  }
}
