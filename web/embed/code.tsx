import { useEffect, useRef, useState } from "preact/hooks";
import { decode } from "../project/bytes.ts";
import { join, relative } from "../project/paths.ts";
import { isDownloaded, isStateOrPlan, mainFileOf, type Project } from "../project/project.ts";
import { Tabs } from "../view/tabs.tsx";
import type { Editor } from "./editor.tsx";
import type { Model } from "./model.ts";
import { handoverOf, PlainEditor, type Position } from "./plain-editor.tsx";

interface Props {
  model: Model;
  project: Project;
  editing?: Position;
  onEdit?(position: Position): void;
}

/** States, plans and their like hold secrets in the clear, so their text is never shown. */
export const canShow = (project: Project, path: string) =>
  project.files.has(path) && !project.kinds.has(path) && !isStateOrPlan(project, path);

/** Shows a project's files as plain text, and loads the editor when one is first edited. */
export function Code({ model, project, editing, onEdit }: Props) {
  const { root } = project.settings;
  const [read, setRead] = useState({ path: mainFileOf(project) });
  const [loaded, setLoaded] = useState<{ Editor: typeof Editor }>();
  const area = useRef<HTMLTextAreaElement>(null);
  const isEditing = editing !== undefined;
  useEffect(() => {
    // Without it, the reader goes on in the text area.
    if (isEditing) import("./editor.tsx").then(setLoaded, () => {});
  }, [isEditing]);

  const position = editing ?? read;
  const { path } = position;
  const isListed = (other: string) =>
    !relative(root, other).startsWith("../") && !isDownloaded(other) && canShow(project, other);
  const tabs = [...project.files.keys()].filter((other) => other === path || isListed(other));
  const text = decode(project.files.get(path) ?? new Uint8Array());
  const latest = model.latest.value;
  const write = (bytes: Uint8Array) => model.write(path, bytes);

  return (
    <div class="files">
      <Tabs
        label="Files"
        tabs={tabs.map((name) => ({ name, title: relative(root, name) }))}
        current={path}
        onSelect={(name) => (editing ? onEdit?.({ path: name }) : setRead({ path: name }))}
      >
        {!onEdit || text === undefined || !project.files.has(path) ? (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
          <pre class="code scroller" tabIndex={0}>
            {text ?? "This file is not UTF-8 text."}
          </pre>
        ) : editing && loaded ? (
          <loaded.Editor
            key={path}
            position={editing}
            handover={handoverOf(area.current)}
            text={text}
            diagnostics={latest?.of?.project === project ? latest.diagnostics : undefined}
            isThisFile={(filename) => join(root, filename) === path}
            onEdit={write}
          />
        ) : (
          <PlainEditor
            key={`plain ${path}`}
            area={area}
            position={position}
            text={text}
            onEdit={write}
            onEnter={() => editing || onEdit({ path })}
          />
        )}
      </Tabs>
    </div>
  );
}
