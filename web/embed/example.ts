// Puts an embed's code blocks, its sources and its attributes together, and refuses what would plan something else than it seems to.
import type { Caller, Files } from "../client/connection.ts";
import { withEditsLinked } from "../project/links.ts";
import { firstFree, folderOf, join } from "../project/paths.ts";
import { isConfiguration, type Project, withFile, withSettings } from "../project/project.ts";
import { type Planned, planWhole } from "../project/whole.ts";
import { type Inputs, InvalidEmbed } from "./inputs.ts";
import type { Sources, Survey } from "./sources.ts";

export interface Example {
  project: Project;
  /** The variables that are not strings, which a project's settings cannot hold. */
  values: Record<string, unknown>;
}

const stateName = "terraform.tfstate";
const encode = (text: string) => new TextEncoder().encode(text);

/** A file that is replaced changes at each of its symbolic links too. */
export const filesWith = ({ files, links }: Project, replaced: Files): Files =>
  withEditsLinked(files, new Map([...files, ...replaced]), links);

function entriesOf(attribute: string, json: string, sample: string, isValid = (_: unknown) => true) {
  let object: unknown;
  try {
    object = JSON.parse(json || "{}");
  } catch {
    object = undefined;
  }
  if (!object || typeof object !== "object" || Array.isArray(object) || !Object.values(object).every(isValid)) {
    throw new InvalidEmbed(`The attribute "${attribute}" must be a JSON object, such as ${sample}.`);
  }
  return Object.entries(object);
}

/** Gives the files that the element itself adds, by their paths in the project. */
function ownFiles({ blocks, listed }: Inputs["files"], { project, state }: Sources, root: string) {
  const howToName = 'Name it in the attribute "files", or in a first line such as "# outputs.tf".';
  if (listed.length > blocks.length) {
    throw new InvalidEmbed(`The attribute "files" names ${listed[blocks.length]}, and there is no code block for it.`);
  }
  const files = new Map<string, Uint8Array>();
  for (const { name, isNamed, text } of blocks) {
    const path = join(root, name);
    if (files.has(path)) throw new InvalidEmbed(`Two code blocks are named ${name}. Give each a name of its own.`);
    if (!isNamed && project.files.has(path)) {
      throw new InvalidEmbed(`A code block with no name would replace the ${name} of "src". ${howToName}`);
    }
    files.set(path, encode(text));
  }
  if (state && files.has(join(root, stateName))) {
    throw new InvalidEmbed(`Both the attribute "state" and a code block named ${stateName} give a state. Keep one.`);
  }
  return state ? files.set(join(root, stateName), state) : files;
}

function baseOf(before: string, root: string, paths: string[]): string {
  const base = join(root, before);
  const refuse = (why: string) => new InvalidEmbed(`The attribute "before" names "${before}", ${why}.`);
  if (base === root) throw refuse("which is the root module itself");
  if (!paths.some((path) => isConfiguration(path) && folderOf(path) === base)) {
    throw refuse(
      `and no configuration file is in that folder. A code block gets there by a name such as ${join(before, "main.tf")}`,
    );
  }
  return base || ".";
}

export function exampleOf(inputs: Inputs, sources: Sources, { root, kinds, inspected }: Survey): Example {
  const { before, vars, modules } = inputs.options;
  const { settings } = sources.project;
  const own = ownFiles(inputs.files, sources, root);
  const files = filesWith(sources.project, own);
  const base = before ? baseOf(before, root, [...files.keys()]) : settings.base;
  const hasOwnState = own.has(join(root, stateName));
  if (base && hasOwnState) {
    throw new InvalidEmbed(
      "A plan starts from a state or from an earlier version, and this embed gives both. Keep one.",
    );
  }
  const isString = (value: unknown) => typeof value === "string";
  const variables = entriesOf("vars", vars, '{"name": "value"}');
  const folders = entriesOf("modules", modules, '{"acme/network/aws": ".."}', isString);
  // Whatever the element adds to a plan file's folder can only be meant for a preview.
  const asksForPreview = own.size + variables.length + folders.length > 0 || before !== "";
  const project = {
    ...sources.project,
    files,
    kinds: new Map(Object.entries(kinds).filter(([path]) => !own.has(path))),
    inspected: asksForPreview ? undefined : inspected,
  };
  return {
    project: withSettings(project, {
      root,
      base,
      state: hasOwnState ? join(root, stateName) : settings.state,
      vars: { ...settings.vars, ...Object.fromEntries(variables.filter(([, value]) => isString(value))) },
      modules: { ...settings.modules, ...Object.fromEntries(folders) },
    }),
    values: Object.fromEntries(variables.filter(([, value]) => !isString(value))),
  };
}

export const planExample = (engine: Caller, { project, values }: Example): Promise<Planned> =>
  planWhole(engine, project, [{ values }]);

/** Gives a project that the playground plans alike. It gets the values in a variable file, where they keep their types. */
export function asProject({ project, values }: Example): Project {
  if (Object.keys(values).length === 0) return project;
  const { root, varFiles, vars } = project.settings;
  const numbered = (number: number) => join(root, `vars-${number}.tfvars.json`);
  const path = firstFree(join(root, "vars.tfvars.json"), numbered, (other) => project.files.has(other));
  return withSettings(withFile(project, path, encode(`${JSON.stringify(values, null, 2)}\n`)), {
    varFiles: [...varFiles, path],
    vars: Object.fromEntries(Object.entries(vars).filter(([name]) => !Object.hasOwn(values, name))),
  });
}
