import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Fix, Place } from "../client/model.ts";
import { fragmentOf } from "../project/archive.ts";
import { splice } from "../project/bytes.ts";
import { join } from "../project/paths.ts";
import { mainFileOf } from "../project/project.ts";
import type { ViewName } from "../view/plan-view.tsx";
import { HostContext } from "../view/source.ts";
import { Code, canShow } from "./code.tsx";
import { type Caret, placeAt } from "./code-blocks.ts";
import { asProject } from "./example.ts";
import type { Model } from "./model.ts";
import type { Position } from "./plain-editor.tsx";
import { Result, Waiting } from "./result.tsx";
import { download, preload } from "./shared-engine.ts";
import type { Parts } from "./start.tsx";

const views: Record<string, ViewName> = { templates: "templates", outputs: "outputs" };

/** Less would not hold the file tabs and a few lines. */
const leastCodeHeight = 140;

/** Gives nothing if the reader has selected text. A tap may leave no caret, and then the word that was hit stands for it. */
function caretOf({ target }: MouseEvent): Caret | undefined {
  const { isCollapsed = true, focusNode, focusOffset = 0 } = getSelection() ?? {};
  if (!isCollapsed || !(target instanceof Element)) return undefined;
  const isInBlock = focusNode && target.closest("pre")?.contains(focusNode);
  return isInBlock ? { node: focusNode, offset: focusOffset } : { node: target, offset: 0 };
}

export function Embed({ parts, model, playground }: { parts: Parts; model: Model; playground?: URL }) {
  const { host, slot, frame } = parts;
  const example = model.example.value;
  // A plan file has no code that an edit could change.
  const project = example?.project.inspected ? undefined : example?.project;
  const isEditable = host.hasAttribute("editable") && project !== undefined;
  const hasBlocks = host.querySelector("pre") !== null;
  const [editing, setEditing] = useState<Position>();
  const isEditing = isEditable && editing !== undefined && project.files.has(editing.path);
  const pathOf = (filename: string) => join(project?.settings.root ?? "", filename);

  // The editor takes just the room that the page's own code blocks leave.
  useLayoutEffect(() => {
    const takesOver = isEditing && hasBlocks;
    frame.style.setProperty("--code-height", `${takesOver ? Math.max(slot.offsetHeight, leastCodeHeight) : 0}px`);
    slot.hidden = takesOver;
  }, [isEditing, hasBlocks]);

  useEffect(() => {
    if (isEditing) preload();
  }, [isEditing]);

  useLayoutEffect(() => {
    slot.onclick = (event) => {
      const caret = isEditable && caretOf(event);
      const place = caret && placeAt(host, caret);
      if (place) setEditing({ path: pathOf(place.name), line: place.line, column: place.column });
    };
  });

  const links = useMemo(() => {
    function openPlace({ file, line }: Place) {
      const now = model.example.peek()?.project;
      if (now && canShow(now, pathOf(file))) setEditing({ path: pathOf(file), line });
    }
    return isEditable ? { openPlace } : {};
  }, [isEditable, project?.settings.root]);
  function fix({ range, replacement }: Fix) {
    const path = pathOf(range.filename);
    const bytes = project && canShow(project, path) && project.files.get(path);
    if (!bytes || model.latest.value?.of !== example) return;
    model.write(path, splice(bytes, range.start.byte, range.end.byte, replacement));
    setEditing({ path });
  }
  function reset() {
    model.reset();
    setEditing(undefined);
  }
  function openInPlayground() {
    const now = model.example.peek();
    if (now) open(new URL(fragmentOf(asProject(now)), playground), "_blank", "noopener");
  }

  const latest = model.latest.value;
  const isWaiting = latest && (model.isOutdated.value || (isEditing && download.value !== undefined));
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
        <span class="quiet" role="status">
          {isWaiting ? <Waiting /> : "planlens"}
        </span>
        {latest?.canRetry && <Action label="Try again" run={() => model.retry()} />}
        {isEditable && !isEditing && (
          <Action label="Edit" run={() => setEditing({ path: mainFileOf(project), line: 1 })} />
        )}
        {(isEditing || model.edits.value.size > 0) && <Action label="Reset" run={reset} />}
        {playground && example && <Action label="Open in playground" run={openInPlayground} />}
      </div>
    </div>
  );
}

function Action({ label, run }: { label: string; run(): void }) {
  return (
    <button type="button" class="button" onClick={run}>
      {label}
    </button>
  );
}
