import type { Files } from "../client/connection.ts";
import type { FileKind, Inputs, PlanParams } from "../client/model.ts";
import type { Link } from "./links.ts";
import { firstFree, folderOf, join, relative } from "./paths.ts";
import { defaultSettings, type Settings } from "./settings.ts";
import type { Step } from "./undo.ts";

/** All that the user has open. It is never changed in place. */
export interface Project {
  id: string;
  /** The folder's real name, which path.cwd shows. */
  name: string;
  /** What the user calls it. No plan depends on it. */
  title?: string;
  files: Files;
  /** The files that the engine knew by their content. */
  kinds: ReadonlyMap<string, FileKind>;
  /** The symbolic links of the zip that it came from. The files have a copy in the place of each. */
  links: Link[];
  settings: Settings;
  /** The settings of the other roots and environments as they were left, the latest first. */
  parked: Settings[];
  /** What can be undone, the latest last. */
  steps: Step[];
  /** The plan or state that is shown in place of a preview. */
  inspected?: string;
  example?: string;
  /** An example that nobody has touched is not worth storing. */
  isUntouched?: boolean;
  /** The files that this browser did not store. One that is among the files is there as it was earlier. */
  lost: string[];
  /** Whether the user asked to store states and plans in this browser. */
  keepsPrivate: boolean;
}

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

export function newProject(name: string, files: Files, rest: Partial<Project> = {}): Project {
  const empty = { kinds: new Map(), links: [], parked: [], steps: [], lost: [], keepsPrivate: false };
  return { id: newId(), name, files, settings: defaultSettings, ...empty, ...rest };
}

export const titleOf = ({ title, name }: Project) => title ?? name;

export const sizeOf = (files: Files) => [...files.values()].reduce((sum, bytes) => sum + bytes.length, 0);

const isTerragrunts = (path: string) => /(^|\/)terragrunt\.(hcl(\.json)?|stack\.hcl)$/.test(path);
export const isConfiguration = (path: string) => /\.(tf|tofu)(\.json)?$/.test(path) || isTerragrunts(path);
export const isVarFile = (path: string) => /\.tfvars(\.json)?$/.test(path);
export const isLoadedUnasked = (path: string) => /(^|\/)(terraform|[^/]*\.auto)\.tfvars(\.json)?$/.test(path);
export const isDownloaded = (path: string) => /(^|\/)\.(terraform|terragrunt-cache)\//.test(path);

/** Goes by the name too, since a state that is broken or encrypted holds secrets all the same. */
export function isState({ kinds }: Pick<Project, "kinds">, path: string): boolean {
  return kinds.get(path) === "state" || /\.tfstate(\.[^/]*)?$/.test(path);
}

export function isStateOrPlan(project: Pick<Project, "kinds">, path: string): boolean {
  const kind = project.kinds.get(path);
  return isState(project, path) || kind === "plan" || kind === "artifact" || path.endsWith("tfplan");
}

/** The files that can be inspected: the plans, then the states. */
export function inspectableIn(project: Pick<Project, "files" | "kinds">): string[] {
  const paths = [...project.files.keys()].filter((path) => isStateOrPlan(project, path) && !isDownloaded(path)).sort();
  return paths.sort((a, b) => Number(isState(project, a)) - Number(isState(project, b)));
}

/** Picks the root to start with. If the engine has found none, any folder with a configuration will do. */
export function firstRootOf(files: Files, roots: string[] = []): string | undefined {
  const folders =
    roots.length > 0
      ? roots
      : [...files.keys()].filter((path) => isConfiguration(path) && !isDownloaded(path)).map(folderOf);
  const wasRun = (folder: string) =>
    ["terraform.tfstate", ".terraform.lock.hcl", ".terraform/modules/modules.json"].some((name) =>
      files.has(join(folder, name)),
    );
  const depth = (folder: string) => (folder === "" ? 0 : folder.split("/").length);
  return [...new Set(folders)].sort(
    (a, b) => Number(wasRun(b)) - Number(wasRun(a)) || depth(a) - depth(b) || a.localeCompare(b),
  )[0];
}

/** Whether the settings plan a root in the given environment. */
export function isSetTo(settings: Settings, { root, workspace = "", varFiles = [], vars = {} }: Inputs): boolean {
  return (
    settings.root === root &&
    settings.workspace === workspace &&
    settings.varFiles.join("\0") === varFiles.join("\0") &&
    Object.entries(vars).every(([name, value]) => settings.vars[name] === value)
  );
}

export function mainFileOf({ files, settings: { root } }: Project): string {
  const paths = [...files.keys()].sort();
  const main = join(root, "main.tf");
  return files.has(main) ? main : (paths.find((path) => folderOf(path) === root && isConfiguration(path)) ?? "");
}

/** The folder of the remote modules that the user added by hand. */
export const suppliedModules = ".terraform/supplied";

export function planParamsOf({ name, files, kinds, settings }: Project): PlanParams {
  const { root, state, varFiles, ...rest } = settings;
  return {
    ...rest,
    root,
    cwd: `/${join(name, root)}`,
    state: files.has(state) && !settings.base ? state : undefined,
    suppliedModules,
    packs: [...files.keys()].filter((path) => kinds.get(path) === "pack"),
    varFiles: varFiles.filter((path) => files.has(path)).map((path) => relative(root, path)),
  };
}

export function withFile(project: Project, path: string, bytes: Uint8Array): Project {
  const lost = project.lost.filter((other) => other !== path);
  return { ...project, files: new Map(project.files).set(path, bytes), lost };
}

export function withoutFiles(project: Project, isLeftOut: (path: string) => boolean): Project {
  const files = new Map([...project.files].filter(([path]) => !isLeftOut(path)));
  const inspected = files.has(project.inspected ?? "") ? project.inspected : undefined;
  return { ...project, files, inspected, kinds: new Map([...project.kinds].filter(([path]) => files.has(path))) };
}

export function withSettings(project: Project, settings: Partial<Settings>): Project {
  return { ...project, settings: { ...project.settings, ...settings } };
}

/** Edits the settings of every root and environment. */
export function withAllSettings(project: Project, edit: (settings: Settings) => Partial<Settings>): Project {
  const edited = (settings: Settings) => ({ ...settings, ...edit(settings) });
  return { ...project, settings: edited(project.settings), parked: project.parked.map(edited) };
}

export function withFileRenamed(project: Project, from: string, to: string): Project {
  const rename = (path: string) => (path === from ? to : path);
  const renameKeys = <T>(map: ReadonlyMap<string, T>) =>
    new Map([...map].map(([path, value]) => [rename(path), value]));
  const renamed = withAllSettings(project, ({ root, state, varFiles, overrides, remoteStates }) => {
    const renameInRoot = (path: string) => (join(root, path) === from ? relative(root, to) : path);
    return {
      state: rename(state),
      varFiles: varFiles.map(rename),
      overrides: overrides.map(renameInRoot),
      remoteStates: Object.fromEntries(Object.entries(remoteStates).map(([key, path]) => [key, renameInRoot(path)])),
    };
  });
  return { ...renamed, files: renameKeys(project.files), kinds: renameKeys(project.kinds) };
}

/** Gives the path, or the first like it with a number that no file has. */
export function freePath({ files }: Project, path: string): string {
  return firstFree(
    path,
    (number) => `${path}-${number}`,
    (other) => files.has(other),
  );
}
