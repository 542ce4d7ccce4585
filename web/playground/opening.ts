// Decides what becomes of the files that the user brings.
import { batch } from "@preact/signals";
import type { Files } from "../client/connection.ts";
import { filesOf } from "../examples/files.ts";
import { type Example, projectOfExample } from "../examples/index.ts";
import { filesOfFragment, gitFoldersIn, isZip, manifestName, readManifest, unzip } from "../project/archive.ts";
import { asRevisions, type Base, baseOfFolder, type Folder } from "../project/base.ts";
import {
  foldersOf,
  isNamedAsZip,
  joinFolders,
  nameOfZip,
  refuseOtherArchives,
  unpack,
  unwrapped,
} from "../project/folders.ts";
import { type Brought, unwrap } from "../project/intake.ts";
import { join } from "../project/paths.ts";
import { markPublic } from "../project/privacy.ts";
import {
  firstRootOf,
  inspectableIn,
  isConfiguration,
  isLoadedUnasked,
  isState,
  isStateOrPlan,
  isVarFile,
  newProject,
  type Project,
  withoutFiles,
  withSettings,
} from "../project/project.ts";
import { defaultSettings } from "../project/settings.ts";
import { compareWith, setGitFolder, showsReview } from "./comparing.ts";
import { ask, cancel, slowCalls } from "./engine.ts";
import { notice, some } from "./notices.ts";
import { showsSensitive } from "./planner.ts";
import { besideOpenFiles, sniff } from "./sniffing.ts";
import { change, pane, project, switchTo } from "./store.ts";
import { act } from "./undoing.ts";

function openPublic(opened: Project): void {
  markPublic(opened);
  switchTo(opened);
}

export const openExample = (example: Example) => openPublic(projectOfExample(example, filesOf(example)));

export function openBlank(): void {
  openPublic(newProject("playground", new Map([["main.tf", new Uint8Array()]]), { isUntouched: true }));
  pane.value = "editor";
}

/** The link's own states are stored, since the browser's history has them anyway. Those that come later are not. */
export async function openLink(fragment: string): Promise<void> {
  openPublic(await projectOf({ name: "shared", files: filesOfFragment(fragment) }));
}

/** A folder or a zip becomes a project. Single files join the one that is open, unless that is an example. */
export async function openFiles({ files, gitFolders }: Brought): Promise<void> {
  if (files.size === 0) throw new Error("There is no file in what you opened.");
  const loose = new Map([...files].filter(([path]) => !path.includes("/")));
  const inFolders = new Map([...files].filter(([path]) => path.includes("/")));
  const kinds = await sniffAtOnce(loose);
  const zips = [...loose].filter(([path, bytes]) => {
    const kind = kinds.get(path);
    return kind && kind !== "values" ? kind === "artifact" : isNamedAsZip(path, bytes);
  });
  const hasConfiguration = [...loose.keys()].some(isConfiguration);
  const hasSubject = hasConfiguration || inspectableIn({ files: loose, kinds }).length > 0;

  // Beside a configuration, an archive is a file that it may read.
  const opensArchives = !hasConfiguration && inFolders.size === 0;
  if (opensArchives) refuseOtherArchives([...loose.keys()].filter((path) => !kinds.has(path)));
  const opensZips = opensArchives && zips.length > 0;
  const unzipped = opensZips ? zips.map(([name, bytes]) => unpack(name, bytes)) : [];
  const folders = opensZips ? unzipped.map((each) => ({ ...unwrapped(each), name: each.name })) : foldersOf(inFolders);
  const revisions = loose.size === unzipped.length ? asRevisions(folders) : undefined;
  if (revisions) return openRevisions(...revisions);

  const before = project.value;
  let target = before;
  if (opensZips) {
    const [only] = unzipped.length === 1 ? unzipped : [];
    // Each of several zips gets a folder of its name, so that their files do not collide.
    target = await projectOf(only ?? joinFolders(folders));
    if (only && zips[0]) gitFolders = gitFoldersIn(zips[0][1], zips[0][0]);
    for (const [name] of zips) loose.delete(name);
  } else if (inFolders.size > 0) {
    target = await projectOf({ name: "playground", files: hasConfiguration ? files : inFolders });
    if (hasConfiguration) loose.clear();
  } else if (target.isUntouched && hasSubject) {
    target = newProject("playground", new Map());
  }
  const bringsSubject =
    target !== before && (target.inspected !== undefined || firstRootOf(target.files) !== undefined);
  if (before.inspected && !hasSubject && !bringsSubject) {
    const names = some([...new Set([...files.keys()].map((path) => path.split("/")[0] ?? ""))]);
    throw new Error(`No plan, state or configuration is in ${names}, so ${before.inspected} stays open.`);
  }

  const next = withLooseFiles(target, loose, kinds);
  batch(() => {
    // The user agreed to see the secrets of the files that were open then.
    showsSensitive.value = false;
    showsReview.value = false;
    if (next.id !== before.id) {
      switchTo(next);
      setGitFolder(gitFolders.get(unwrap(unzipped[0]?.files ?? (hasConfiguration ? files : inFolders)).folder ?? ""));
    } else addTo(before, next, [...loose.keys()]);
    pane.value = "plan";
  });
  tellOfUnused(next, before);
}

async function openRevisions(earlier: Folder, later: Folder): Promise<void> {
  const opened = await projectOf(joinFolders([later]));
  batch(() => {
    switchTo({ ...opened, inspected: undefined });
    compareWith(baseOfFolder(earlier.name, earlier.files, opened.files));
  });
}

/** The base becomes a project, and the open project, which stays stored, its base. */
export function swapRevisions({ label, earlier }: Base): Promise<void> {
  return openRevisions(project.value, { name: label, files: earlier.files });
}

/** Compares the open project with a folder or a zip. */
export function openAsBase({ files: picked }: Brought): void {
  const [name, bytes] = [...picked][0] ?? [];
  if (!name || !bytes) throw new Error("There is no file in what you opened.");
  const isFolder = name.includes("/");
  if (!isFolder && !isZip(bytes)) throw new Error(`${name} is not a zip.`);
  const wrapped = isFolder ? picked : unzip(bytes, name);
  const later = project.value.files;
  // The one folder in a zip may be a folder of the project, rather than a wrapper around it.
  const isBare = !isFolder && [...wrapped.keys()].some((path) => later.has(path));
  const { folder, files } = isBare ? { folder: undefined, files: wrapped } : unwrap(wrapped);
  if (firstRootOf(files) === undefined)
    throw new Error(`No configuration is in ${isFolder ? folder : name}, so there is nothing to compare with.`);
  compareWith(baseOfFolder(isFolder && folder ? folder : nameOfZip(name), files, later));
}

function addTo(before: Project, next: Project, names: string[]): void {
  const replaced = names.filter((name) => before.files.has(join(before.settings.root, name)));
  const label = replaced.length > 0 ? `Replaced ${some(replaced)}` : `Added ${some(names)}`;
  const action = act(label, () => next);
  // A comparison would leave a dropped state unused.
  if (next.settings.state !== before.settings.state) compareWith(undefined);
  notice.value = next.inspected
    ? undefined
    : { text: replaced.length > 0 ? `${label}.` : `${label} to the root module.`, action };
}

/** Of several plans or states that come at once, only one is used. The user must not take it for all of them. */
function tellOfUnused(next: Project, before: Project): void {
  const used = next.inspected ?? next.settings.state;
  const isNew = (path: string) => next.files.get(path) !== before.files.get(path);
  const unused = inspectableIn(next).filter((path) => path !== used && isNew(path));
  const [plan] = unused.filter((path) => !isState(next, path));
  const tell = (text: string, action = notice.value?.action) => {
    notice.value = { text: [notice.value?.text, text].filter(Boolean).join(" "), action };
  };
  if (unused.length === 0) return;
  if (next.inspected) {
    tell(`This is ${used} alone. To see ${some(unused)}, choose from the list above the plan.`);
  } else if (plan) {
    const run = () => project.value.id === next.id && change((current) => ({ ...current, inspected: plan }));
    tell(
      `This is a preview of the configuration, and not the plan in ${plan}.`,
      notice.value?.action ?? { label: "Inspect", run },
    );
  } else if (used) {
    tell(`The plan starts from ${used}, and does not use ${some(unused)}.`);
  }
}

function sniffAtOnce(files: Files): Promise<Project["kinds"]> {
  // The user has moved on, and must not wait behind a plan that may never end.
  if (slowCalls.value > 0) cancel();
  return sniff(files);
}

async function findFirstRoot(among: Files): Promise<string | undefined> {
  const { names, files } = besideOpenFiles(among);
  const found = await ask("roots", { files: Object.fromEntries(names) }, files);
  return firstRootOf(
    among,
    found.map(({ root }) => root),
  );
}

export async function projectOf(wrapped: Folder): Promise<Project> {
  const { name, files, links } = unwrapped(wrapped);
  const manifest = files.get(manifestName);
  const kinds = await sniffAtOnce(files);
  const root = manifest ? undefined : await findFirstRoot(files);
  // A CI artifact is a zip with a plan and no configuration.
  const inspected = root === undefined ? inspectableIn({ files, kinds })[0] : undefined;
  const settings = { ...defaultSettings, root: root ?? "" };
  const saved = manifest ? readManifest(manifest) : { inspected, settings, links };
  return withoutFiles(newProject(name, files, { kinds, ...saved }), (path) => path === manifestName);
}

/** Puts files in the root module, and to use: a state is planned against, and a plan is inspected. */
function withLooseFiles(target: Project, loose: Files, looseKinds: Project["kinds"]): Project {
  if (loose.size === 0) return target;
  const place = (name: string) => join(target.settings.root, name);
  const paths = [...loose.keys()].map(place).sort();
  const kept = withoutFiles(target, (path) => paths.includes(path));
  const files = new Map([...kept.files, ...[...loose].map(([name, bytes]) => [place(name), bytes] as const)]);
  const kinds = new Map([
    ...kept.kinds,
    ...[...looseKinds].filter(([name]) => loose.has(name)).map(([name, kind]) => [place(name), kind] as const),
  ]);

  const dropped = paths.filter((path) => isStateOrPlan({ kinds }, path));
  const state = dropped.find((path) => isState({ kinds }, path));
  const plan = dropped.find((path) => !isState({ kinds }, path));
  const isPlanning = !target.inspected && [...files.keys()].some(isConfiguration);
  const inspected = paths.some(isConfiguration)
    ? undefined
    : (plan ?? (isPlanning ? undefined : state) ?? kept.inspected);
  const varFiles = paths.filter((path) => isVarFile(path) && !isLoadedUnasked(path));
  return withSettings(
    { ...kept, files, kinds, inspected, lost: kept.lost.filter((path) => !paths.includes(path)) },
    {
      state: state ?? kept.settings.state,
      // A comparison would leave the state unused.
      base: state ? "" : kept.settings.base,
      varFiles: [...new Set([...kept.settings.varFiles, ...varFiles])],
    },
  );
}
