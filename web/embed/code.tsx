import { useEffect, useState } from "preact/hooks";
import { decode } from "../project/bytes.ts";
import { join, relative } from "../project/paths.ts";
import { isDownloaded, isState, mainFileOf, type Project } from "../project/project.ts";
import { Tabs } from "../view/tabs.tsx";
import type { Editor } from "./editor.tsx";
import type { Model } from "./model.ts";

interface Props {
  model: Model;
  project: Project;
  editing?: { path: string; line?: number };
  onEdit?(position: { path: string; line?: number }): void;
}

/** Shows a project's files as plain text, and loads the editor when one is first edited. */
export function Code({ model, project, editing, onEdit }: Props) {
  const { root } = project.settings;
  const [read, setRead] = useState(mainFileOf(project));
  const [loaded, setLoaded] = useState<{ Editor: typeof Editor }>();
  const isEditing = editing !== undefined;
  useEffect(() => {
    if (isEditing) void import("./editor.tsx").then(setLoaded);
  }, [isEditing]);

  const path = editing?.path ?? read;
  const isListed = (other: string) =>
    !relative(root, other).startsWith("../") && !isDownloaded(other) && !isState(project, other);
  const tabs = [...project.files.keys()].filter((other) => other === path || isListed(other));
  const text = decode(project.files.get(path) ?? new Uint8Array());
  const latest = model.latest.value;

  return (
    <div class="files">
      <Tabs
        label="Files"
        tabs={tabs.map((name) => ({ name, title: relative(root, name) }))}
        current={path}
        onSelect={(name) => (editing ? onEdit?.({ path: name }) : setRead(name))}
      >
        {editing && loaded && text !== undefined ? (
          <loaded.Editor
            key={path}
            position={editing}
            text={text}
            diagnostics={latest?.of === project ? latest.diagnostics : undefined}
            isThisFile={(filename) => join(root, filename) === path}
            onEdit={(bytes) => model.write(path, bytes)}
          />
        ) : (
          <pre
            class="code scroller"
            // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
            tabIndex={0}
            onPointerUp={() => getSelection()?.isCollapsed && onEdit?.({ path, line: 1 })}
          >
            {text ?? "This file is not UTF-8 text."}
          </pre>
        )}
      </Tabs>
    </div>
  );
}
