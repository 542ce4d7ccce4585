import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { join, nameOf } from "../../project/paths.ts";
import { privateFilesOf } from "../../project/privacy.ts";
import { titleOf } from "../../project/project.ts";
import { Paged } from "../../view/text.tsx";
import { latest } from "../planner.ts";
import { chooseEnvironment, chooseRoot, environment, rootFolders, roots } from "../roots.ts";
import { change, fileNames, goTo, pathOf, position, project, writeFile } from "../store.ts";
import { Icon } from "./icons.tsx";
import { PathForm } from "./path-form.tsx";

export function FilesPane() {
  const { settings } = project.value;
  const [isAdding, setAdding] = useState(false);
  const names = fileNames.value;
  const paths = useMemo(() => names.split("\0").filter(Boolean), [names]);

  function add(path: string) {
    writeFile(path, new Uint8Array());
    goTo(path, 1);
  }

  return (
    <nav class="pane files" aria-label="Files">
      <div class="bar">
        <Title key={project.value.id} />
        <button
          type="button"
          class="button plain"
          aria-label="New file"
          title="New file"
          onClick={() => setAdding(true)}
        >
          <Icon name="plus" />
        </button>
      </div>
      {isAdding && (
        <PathForm
          label="Name of the new file"
          initial={settings.root && `${settings.root}/`}
          onSubmit={add}
          onClose={() => setAdding(false)}
        />
      )}
      <div class="scroller tree">
        <Folder folder="" paths={paths} />
      </div>
      <div class="foot">
        <RootChoice root={settings.root} />
        <KeepPrivate />
        <p class="quiet">Drop a checkout, a folder, a zip, a state or a plan file anywhere.</p>
      </div>
    </nav>
  );
}

function Title() {
  const [isNaming, setNaming] = useState(false);
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, [isNaming]);
  function finish(title: string) {
    if (title !== titleOf(project.value)) change((current) => ({ ...current, title: title || undefined }));
    setNaming(false);
  }
  if (isNaming) {
    return (
      <input
        ref={input}
        class="field naming"
        aria-label="Name of the project"
        maxLength={100}
        defaultValue={titleOf(project.value)}
        onBlur={(event) => finish(event.currentTarget.value.trim())}
        onKeyDown={({ key, isComposing, currentTarget }) => {
          if (key === "Escape") currentTarget.value = titleOf(project.value);
          if (!isComposing && (key === "Escape" || key === "Enter")) currentTarget.blur();
        }}
      />
    );
  }
  const label = "Name the project";
  return (
    <>
      <h2 class="title" title={titleOf(project.value)}>
        {titleOf(project.value)}
      </h2>
      <button type="button" class="button plain" aria-label={label} title={label} onClick={() => setNaming(true)}>
        <Icon name="pencil" />
      </button>
    </>
  );
}

function RootChoice({ root }: { root: string }) {
  const environments = roots.value.filter((each) => each.root === root && each.environment);
  return (
    <>
      {rootFolders.value.length > 1 && (
        <label class="setting">
          Root module
          <select class="field" value={root} onChange={(event) => chooseRoot(event.currentTarget.value)}>
            {rootFolders.value.map((folder) => (
              <option value={folder}>{folder || "(top folder)"}</option>
            ))}
          </select>
        </label>
      )}
      {environments.length > 0 && (
        <label class="setting">
          Environment
          <select
            class="field"
            value={environment.value?.environment ?? ""}
            onChange={({ currentTarget: { value } }) =>
              chooseEnvironment(environments.find((each) => each.environment === value) ?? { root })
            }
          >
            <option value="">None chosen</option>
            {environments.map((each) => (
              <option value={each.environment}>{each.environment}</option>
            ))}
          </select>
        </label>
      )}
    </>
  );
}

/** While it is ticked it stays, since it holds for the states that come later too. */
export function KeepPrivate() {
  const isKept = project.value.keepsPrivate;
  if (!isKept && privateFilesOf(project.value).length === 0) return null;
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={isKept}
        onChange={() => change((current) => ({ ...current, keepsPrivate: !isKept }))}
      />
      Keep states and plans in this browser
    </label>
  );
}

function Folder({ folder, paths }: { folder: string; paths: string[] }) {
  const children = useMemo(() => {
    const inside = new Map<string, string[]>();
    for (const path of paths) {
      const child = join(folder, path.slice(folder ? folder.length + 1 : 0).split("/")[0] ?? "");
      if (!inside.has(child)) inside.set(child, []);
      if (child !== path) inside.get(child)?.push(path);
    }
    return [...inside].sort(([, a], [, b]) => Math.sign(b.length) - Math.sign(a.length));
  }, [folder, paths]);
  return (
    <Paged
      items={children}
      draw={([path, inside]) =>
        inside.length > 0 ? <Subfolder key={path} folder={path} paths={inside} /> : <File key={path} path={path} />
      }
    />
  );
}

function Subfolder({ folder, paths }: { folder: string; paths: string[] }) {
  const [choice, setChoice] = useState<boolean>();
  const isOpen =
    choice ??
    (position.value.path.startsWith(`${folder}/`) ||
      (project.peek().files.size <= 12 && !nameOf(folder).startsWith(".")));
  return (
    <div>
      <button type="button" class="node folder" aria-expanded={isOpen} onClick={() => setChoice(!isOpen)}>
        <span>{nameOf(folder)}</span>
      </button>
      {isOpen && (
        <div class="inside">
          <Folder folder={folder} paths={paths} />
        </div>
      )}
    </div>
  );
}

function File({ path }: { path: string }) {
  const diagnostics = latest.value?.outcome.diagnostics ?? [];
  const errors = diagnostics.filter(
    ({ severity, range }) => severity === "error" && range && pathOf(range.filename) === path,
  );
  return (
    <button
      type="button"
      class="node"
      title={path}
      aria-current={position.value.path === path}
      onClick={() => goTo(path)}
    >
      <span>{nameOf(path)}</span>
      {errors.length > 0 && (
        <span class="tag" data-tone="delete">
          {errors.length} <span class="visually-hidden">errors</span>
        </span>
      )}
    </button>
  );
}
