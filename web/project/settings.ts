import { type Options, optionTable } from "../client/model.ts";
import { modes, type OptionType } from "../client/options.ts";
import { join } from "./paths.ts";

/**
 * How to plan a project, as a bundle, a shared link and the browser store it. The paths in root, state, base and
 * varFiles are those of the project's files. There is no cwd, since that follows from the project's name.
 */
export interface Settings extends Required<Omit<Options, "cwd">> {
  /** Empty for the root module's own state. */
  state: string;
  /** The root module of a revision to compare with in place of a state: "." for the top folder, or empty. */
  base: string;
}

const text = (value: unknown) => (typeof value === "string" ? value : "");

const readers: Record<OptionType, (value: unknown) => unknown> = {
  string: text,
  boolean: (value) => value === true,
  "string[]": (value) => (Array.isArray(value) ? value.map(text).filter(Boolean) : []),
  "Record<string, string>": (value) =>
    Object.fromEntries(Object.entries(Object(value)).map(([name, member]) => [name, text(member)])),
  Mode: (value) => modes.find((mode) => mode === value) ?? "normal",
};

/** Anyone can write a manifest, so a setting that is missing or of the wrong type takes its default. */
export function readSettings(given: Record<string, unknown>): Settings {
  const options = Object.entries(optionTable)
    .filter(([name]) => name !== "cwd")
    .map(([name, { type }]) => [name, readers[type](given[name])]);
  const [root, base] = [join(text(given.root)), text(given.base)];
  // A folder that is compared with itself has no changes, whatever its state says.
  return { ...Object.fromEntries(options), root, state: text(given.state), base: join(base) === root ? "" : base };
}

export const defaultSettings = readSettings({});
