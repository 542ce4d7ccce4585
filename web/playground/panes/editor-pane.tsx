import { useMemo, useState } from "preact/hooks";
import { isHCL } from "../../editor/languages.ts";
import { decode } from "../../project/bytes.ts";
import { folderOf } from "../../project/paths.ts";
import { isConfiguration, isDownloaded, isStateOrPlan, withoutFiles } from "../../project/project.ts";
import { format } from "../assistance.ts";
import { Editor } from "../editor.tsx";
import { attempt, notice } from "../notices.ts";
import { chooseRoot, rootFolders } from "../roots.ts";
import { change, goTo, position, project, renameFile } from "../store.ts";
import { act } from "../undoing.ts";
import { Console } from "./console.tsx";
import { PathForm } from "./path-form.tsx";

/** Each keystroke sends the whole file to the engine. */
const mostEditedMegabytes = 4;

export function EditorPane() {
  const { id, files } = project.value;
  const { path } = position.value;
  const bytes = files.get(path);
  return (
    <section class="pane editing" aria-label="Editor">
      {bytes ? (
        <>
          <FileBar path={path} />
          <Contents key={`${id} ${path}`} path={path} bytes={bytes} />
        </>
      ) : (
        <p class="empty grow">Choose a file, or add one.</p>
      )}
      <Console key={id} />
    </section>
  );
}

function Contents({ path, bytes }: { path: string; bytes: Uint8Array }) {
  const isTooLarge = bytes.length > mostEditedMegabytes * 2 ** 20;
  const text = useMemo(() => (isTooLarge ? undefined : decode(bytes)), [bytes, isTooLarge]);
  if (text !== undefined) return <Editor path={path} text={text} />;
  return (
    <p class="empty grow">
      This file is {isTooLarge ? `larger than ${mostEditedMegabytes} MB` : "not UTF-8 text"}, so it cannot be edited
      here.
    </p>
  );
}

function remove(path: string): void {
  const label = `Deleted ${path}`;
  const action = act(label, (current) => withoutFiles(current, (other) => other === path));
  notice.value = { text: `${label}.`, action };
}

function FileBar({ path }: { path: string }) {
  const [isRenaming, setRenaming] = useState(false);
  // A module or an example is not among the roots, and can be planned all the same.
  const isOutsideRoots = isConfiguration(path) && !isDownloaded(path) && !rootFolders.value.includes(folderOf(path));
  function rename(to: string) {
    renameFile(path, to);
    goTo(to);
  }
  const action = (label: string, onClick: () => void) => (
    <button type="button" class="button plain" onClick={onClick}>
      {label}
    </button>
  );
  return (
    <div class="bar">
      {isRenaming ? (
        <PathForm label="New name" initial={path} onSubmit={rename} onClose={() => setRenaming(false)} />
      ) : (
        <h2 class="title code">{path}</h2>
      )}
      {isOutsideRoots && action("Plan this folder", () => chooseRoot(folderOf(path)))}
      {isHCL(path) && action("Format", () => attempt(() => format(path)))}
      {isStateOrPlan(project.value, path) &&
        action("Inspect", () => change((current) => ({ ...current, inspected: path })))}
      {action("Rename", () => setRenaming(true))}
      {action("Delete", () => remove(path))}
    </div>
  );
}
