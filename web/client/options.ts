import type { Files } from "./connection.ts";
import { type Mode, type Options, optionTable, type PlanParams, type ReviewParams } from "./model.ts";

export type Content = string | Uint8Array;

/** A string is read as -var reads it, and any other value as JSON. */
export type Variables = Record<string, unknown>;

export const modes: Mode[] = ["normal", "destroy", "refresh-only"];

/** The types that the engine's options have, as TypeScript spells them. */
export type OptionType = (typeof optionTable)[keyof Options]["type"];

/** The engine's options, with those that hold files or values in the forms that suit JavaScript. */
export interface PreviewOptions extends Omit<Options, "varFiles" | "vars"> {
  /** Configuration, templates, tfvars and terraform.tfstate, by path. */
  files: Record<string, Content>;
  /** The files of an earlier revision, to compare with in place of any state. */
  before?: Record<string, Content>;
  /** Used in place of the root's terraform.tfstate. */
  state?: Content;
  /** Files made by `planlens pack`. */
  packs?: Uint8Array[];
  /** Paths relative to the root module, or values, applied in order. */
  varFiles?: (string | Variables)[];
  /** Wins over varFiles. */
  vars?: Variables;
}

export interface ReviewOptions extends Pick<Options, "env" | "features"> {
  /** A repository from its top folder, by path. */
  files: Record<string, Content>;
  /** An earlier revision of it. */
  before: Record<string, Content>;
  /** Plans the roots that the change does not touch too. */
  all?: boolean;
  /** Leaves every value out of the Markdown and the diagnostics. */
  summary?: boolean;
  /** The commit that `before` holds, which the review names. */
  base?: string;
  /** The absolute path of the top folder, from which path.cwd and abspath start. */
  cwd?: string;
  /** Files made by `planlens pack`. */
  packs?: Uint8Array[];
}

type Test = (value: unknown) => boolean;
type Rule = [expected: string, test: Test];

// The tag, unlike instanceof, also holds for values from another frame or a test runner's sandbox.
const tagOf = (value: unknown) => Object.prototype.toString.call(value).slice("[object ".length, -1);
const isString: Test = (value) => typeof value === "string";
const isBytes: Test = (value) => tagOf(value) === "Uint8Array";
const isRecord: Test = (value) => tagOf(value) === "Object";
const isContent: Test = (value) => isString(value) || isBytes(value);
const listOf = (test: Test) => (value: unknown) => Array.isArray(value) && value.every(test);
const recordOf = (test: Test) => (value: unknown) => isRecord(value) && Object.values(value as object).every(test);

const rulesByType: Record<OptionType, Rule> = {
  string: ["a string", isString],
  boolean: ["true or false", (value) => typeof value === "boolean"],
  "string[]": ["an array of strings", listOf(isString)],
  "Record<string, string>": ["an object of strings", recordOf(isString)],
  Mode: [`one of ${modes.join(", ")}`, (value) => modes.some((mode) => mode === value)],
};

const rules: Record<string, Rule> = {
  files: ["an object of strings or Uint8Arrays", recordOf(isContent)],
  before: ["an object of strings or Uint8Arrays", recordOf(isContent)],
  state: ["a string or a Uint8Array", isContent],
  packs: ["an array of Uint8Arrays", listOf(isBytes)],
  ...Object.fromEntries(Object.entries(optionTable).map(([name, { type }]) => [name, rulesByType[type]])),
  varFiles: ["an array of paths or objects", listOf((value) => isString(value) || isRecord(value))],
  vars: ["an object", isRecord],
};

const reviewRules = {
  files: rules.files,
  before: rules.before,
  all: rulesByType.boolean,
  summary: rulesByType.boolean,
  base: rulesByType.string,
  cwd: rules.cwd,
  packs: rules.packs,
  env: rules.env,
  features: rules.features,
} satisfies Record<keyof ReviewOptions, Rule | undefined>;

function check(call: string, options: object, rules: Record<string, Rule | undefined>, required: string[]): void {
  for (const name of required) {
    if (Object(options)[name] === undefined) throw new TypeError(`${call} needs the option "${name}".`);
  }
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name)) {
      throw new TypeError(`${call} has no option "${name}". Its options are ${Object.keys(rules).join(", ")}.`);
    }
    const [expected, test] = rules[name] as Rule;
    if (value !== undefined && !test(value)) throw new TypeError(`The option "${name}" must be ${expected}.`);
  }
}

/** The engine refuses any file as long as this, so more of one would only fill the worker's memory. */
const refusedLength = 256 * 2 ** 20 + 1;

/** Copies, because the caller may change their array while the call waits its turn. */
const toBytes = (content: Content) =>
  typeof content === "string"
    ? new TextEncoder().encode(content.slice(0, refusedLength))
    : new Uint8Array(content.subarray(0, refusedLength));

/** The options of Vue, MobX and the like are proxies, which structuredClone refuses. */
const copied = <T>(params: T): T => JSON.parse(JSON.stringify(params));

/** Gives "a/b" for "./a/b", "/a/b" and "a\\b". */
export const cleanPath = (path: string) =>
  path
    .split(/[/\\]/)
    .filter((part) => part !== "" && part !== ".")
    .join("/");

/** Gives the files that the engine must hold, and the hidden names of those that configurations must not see. */
function store({
  files: given,
  before,
  state,
  packs = [],
}: Pick<PreviewOptions, "files" | "before" | "state" | "packs">) {
  const files = new Map(Object.entries(given).map(([path, content]) => [cleanPath(path), toBytes(content)]));
  const hide = (name: string, content: Content) => {
    files.set(`/${name}`, toBytes(content));
    return `/${name}`;
  };
  const earlier = Object.entries(before ?? {}).map(([path, content]) => [
    cleanPath(path),
    hide(`before/${cleanPath(path)}`, content),
  ]);
  const names = {
    before: before && Object.fromEntries(earlier),
    state: state === undefined ? undefined : hide("state", state),
    packs: packs.map((pack, index) => hide(`packs[${index}]`, pack)),
  };
  return { files, names };
}

export function toReviewCall(options: ReviewOptions): { params: ReviewParams; files: Files } {
  check("review", options, reviewRules, ["files", "before"]);
  const { all, summary, base, cwd, env, features } = options;
  const { files, names } = store(options);
  return {
    params: copied({ all, summary, base, cwd, env, features, before: names.before, packs: names.packs }),
    files,
  };
}

export function toCall(options: PreviewOptions): { params: PlanParams; files: Files } {
  check("preview", options, rules, ["files"]);
  const { files: _, root = "", varFiles = [], vars = {}, ...rest } = options;
  const { files, names } = store(options);
  const params: PlanParams = {
    ...rest,
    ...names,
    root: cleanPath(root),
    variables: [...varFiles, vars].map((source) =>
      typeof source === "string" ? { file: source } : { values: source },
    ),
  };
  return { params: copied(params), files };
}
