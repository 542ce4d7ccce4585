import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Fix, Place } from "../client/model.ts";
import { fragmentOf } from "../project/archive.ts";
import { splice } from "../project/bytes.ts";
import { join } from "../project/paths.ts";
import { mainFileOf } from "../project/project.ts";
import { count } from "../view/actions.tsx";
import { Diagnostics } from "../view/diagnostics.tsx";
import { PlanView, type ViewName } from "../view/plan-view.tsx";
import { HostContext } from "../view/source.ts";
import { Code } from "./code.tsx";
import { blocksOf } from "./code-blocks.ts";
import type { Model } from "./model.ts";
import type { Parts } from "./start.tsx";

const views: Record<string, ViewName> = { templates: "templates", outputs: "outputs" };

/** Less would not hold the file tabs and a few lines. */
const leastCodeHeight = 140;

export function Embed({ parts, model }: { parts: Parts; model: Model }) {
  const { host, slot, frame } = parts;
  const project = model.project.value;
  const isEditable = host.hasAttribute("editable");
  const hasBlocks = host.querySelector("pre") !== null;
  const [editing, setEditing] = useState<{ path: string; line?: number }>();
  const isEditing = isEditable && editing !== undefined && project?.files.has(editing.path) === true;
  const pathOf = (filename: string) => join(project?.settings.root ?? "", filename);

  // The editor takes just the room that the page's own code blocks leave.
  useLayoutEffect(() => {
    const takesOver = isEditing && hasBlocks;
    frame.style.setProperty("--code-height", `${takesOver ? Math.max(slot.offsetHeight, leastCodeHeight) : 0}px`);
    slot.hidden = takesOver;
  }, [isEditing, hasBlocks]);

  useEffect(() => {
    slot.onclick = (event) => {
      const block = blocksOf(host).find(({ element }) => event.composedPath().includes(element));
      if (block && isEditable && getSelection()?.isCollapsed) setEditing({ path: pathOf(block.path), line: 1 });
    };
  });

  const links = useMemo(
    () => (isEditable ? { openPlace: ({ file, line }: Place) => setEditing({ path: pathOf(file), line }) } : {}),
    [isEditable, project?.settings.root],
  );
  function fix({ range, replacement }: Fix) {
    const path = pathOf(range.filename);
    const bytes = project?.files.get(path);
    if (!bytes || model.latest.value?.of !== project) return;
    model.write(path, splice(bytes, range.start.byte, range.end.byte, replacement));
    setEditing({ path });
  }
  function reset() {
    model.reset();
    setEditing(undefined);
  }

  return (
    <div class={hasBlocks ? "themed embed" : "themed embed with-own-code"}>
      {project && (isEditing || !hasBlocks) && (
        <Code
          key={project.id}
          model={model}
          project={project}
          editing={isEditing ? editing : undefined}
          onEdit={isEditable ? setEditing : undefined}
        />
      )}
      <HostContext.Provider value={links}>
        <Result model={model} view={views[host.getAttribute("view") ?? ""]} onFix={isEditable ? fix : undefined} />
      </HostContext.Provider>
      <div class="actions">
        <span class="quiet">planlens</span>
        {project && isEditable && !isEditing && (
          <button type="button" class="button" onClick={() => setEditing({ path: mainFileOf(project), line: 1 })}>
            Edit
          </button>
        )}
        {(isEditing || project !== model.original.value) && (
          <button type="button" class="button" onClick={reset}>
            Reset
          </button>
        )}
        <PlaygroundButton model={model} url={host.getAttribute("playground") ?? parts.playground} />
      </div>
    </div>
  );
}

function Result({ model, view, onFix }: { model: Model; view?: ViewName; onFix?(fix: Fix): void }) {
  const { diagnostics = [], isGood } = model.latest.value ?? {};
  const source = model.lastGood.value;
  if (isGood === undefined) return <p class="empty panel">Planning…</p>;
  const list = <Diagnostics diagnostics={diagnostics} onFix={onFix} />;
  return (
    <div class="panel result">
      {!isGood && (
        <div class="problems" role="alert">
          {list}
        </div>
      )}
      {isGood && diagnostics.length > 0 && (
        <details class="problems">
          <summary>{count(diagnostics.length, "warning")}</summary>
          {list}
        </details>
      )}
      {source && (
        <div class={isGood ? "panel" : "panel stale"}>
          <PlanView key={view} source={source} initialView={view} isCompact />
        </div>
      )}
    </div>
  );
}

function PlaygroundButton({ model, url }: { model: Model; url?: string }) {
  const project = model.latest.value?.planned ?? model.project.value;
  if (!url || !project) return null;
  return (
    <button type="button" class="button" onClick={() => open(url + fragmentOf(project), "_blank", "noopener")}>
      Open in playground
    </button>
  );
}
