import type { Files } from "./connection.ts";
import type { PlanParams } from "./model.ts";

export type Content = string | Uint8Array;

/** A string is read as -var reads it, and any other value as JSON. */
export type Variables = Record<string, unknown>;

export const modes = ["normal", "destroy", "refresh-only"] as const;
export type Mode = (typeof modes)[number];

export interface PreviewOptions {
  /** Configuration, templates, tfvars and terraform.tfstate, by path. */
  files: Record<string, Content>;
  /** The root module's folder among the files. */
  root?: string;
  /** What path.cwd and abspath see. */
  cwd?: string;
  /** Used in place of the root's terraform.tfstate. */
  state?: Content;
  /** The files of an earlier revision, to compare with in place of any state. */
  before?: Record<string, Content>;
  /** Takes a required variable that is not set as not known. */
  unknownVars?: boolean;
  /** Files like planlens.tfmock.hcl, applied in order. Paths here and in the next two are relative to the root module. */
  overrides?: string[];
  /** By a data source's address, the file with another root's state or its `output -json`. */
  remoteStates?: Record<string, string>;
  /** By a remote module's source, the folder that stands for it. */
  modules?: Record<string, string>;
  /** Uses samples for the AWS account and its zones. */
  sampleAccount?: boolean;
  /** Paths relative to the root module, or values, applied in order. */
  varFiles?: (string | Variables)[];
  /** Wins over varFiles. */
  vars?: Variables;
  workspace?: string;
  /** Files made by `planlens pack`. */
  packs?: Uint8Array[];
  targets?: string[];
  excludes?: string[];
  replace?: string[];
  mode?: Mode;
}

type Test = (value: unknown) => boolean;

// The tag, unlike instanceof, also holds for values from another frame or a test runner's sandbox.
const tagOf = (value: unknown) => Object.prototype.toString.call(value).slice("[object ".length, -1);
const isString: Test = (value) => typeof value === "string";
const isBytes: Test = (value) => tagOf(value) === "Uint8Array";
const isRecord: Test = (value) => tagOf(value) === "Object";
const isContent: Test = (value) => isString(value) || isBytes(value);
const isFolder: Test = (value) => isRecord(value) && Object.values(value as object).every(isContent);
const isPaths: Test = (value) => isRecord(value) && Object.values(value as object).every(isString);
const isBoolean: Test = (value) => typeof value === "boolean";
const listOf = (test: Test) => (value: unknown) => Array.isArray(value) && value.every(test);

const rules: Record<keyof PreviewOptions, [expected: string, test: Test]> = {
  files: ["an object of strings or Uint8Arrays", isFolder],
  before: ["an object of strings or Uint8Arrays", isFolder],
  unknownVars: ["true or false", isBoolean],
  overrides: ["an array of paths", listOf(isString)],
  remoteStates: ["an object of paths", isPaths],
  modules: ["an object of paths", isPaths],
  sampleAccount: ["true or false", isBoolean],
  root: ["a string", isString],
  cwd: ["a string", isString],
  state: ["a string or a Uint8Array", isContent],
  varFiles: ["an array of paths or objects", listOf((value) => isString(value) || isRecord(value))],
  vars: ["an object", isRecord],
  workspace: ["a string", isString],
  packs: ["an array of Uint8Arrays", listOf(isBytes)],
  targets: ["an array of strings", listOf(isString)],
  excludes: ["an array of strings", listOf(isString)],
  replace: ["an array of strings", listOf(isString)],
  mode: [`one of ${modes.join(", ")}`, (value) => modes.some((mode) => mode === value)],
};

function check(options: PreviewOptions): void {
  if (options?.files === undefined) throw new TypeError('preview needs the option "files".');
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name)) {
      throw new TypeError(`preview has no option "${name}". Its options are ${Object.keys(rules).join(", ")}.`);
    }
    const [expected, test] = rules[name as keyof PreviewOptions];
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

/** Gives "a/b" for "./a/b", "/a/b" and "a\\b". */
export const cleanPath = (path: string) =>
  path
    .split(/[/\\]/)
    .filter((part) => part !== "" && part !== ".")
    .join("/");

export function toCall(options: PreviewOptions): { params: PlanParams; files: Files } {
  check(options);
  const { files: given, before, root = "", state, packs = [], varFiles = [], vars = {}, ...rest } = options;
  const files = new Map(Object.entries(given).map(([path, content]) => [cleanPath(path), toBytes(content)]));
  const hide = (name: string, content: Content) => {
    files.set(`/${name}`, toBytes(content));
    return `/${name}`;
  };
  for (const [path, content] of Object.entries(before ?? {})) hide(`before/${cleanPath(path)}`, content);
  const params: PlanParams = {
    ...rest,
    root: cleanPath(root),
    base: before && `/before/${cleanPath(root)}`,
    state: state === undefined ? undefined : hide("state", state),
    packs: packs.map((pack, index) => hide(`packs[${index}]`, pack)),
    variables: [...varFiles, vars].map((source) =>
      typeof source === "string" ? { file: source } : { values: source },
    ),
  };
  return { params: structuredClone(params), files };
}
