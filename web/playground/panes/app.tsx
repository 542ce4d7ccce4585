import { useEffect, useState } from "preact/hooks";
import { readDropped } from "../../project/intake.ts";
import { base, isReviewing } from "../comparing.ts";
import { attempt } from "../notices.ts";
import { openFiles } from "../opening.ts";
import { type Pane, pane, project } from "../store.ts";
import { EditorPane } from "./editor-pane.tsx";
import { FilesPane } from "./files-pane.tsx";
import { Header } from "./header.tsx";
import { Notices } from "./notices.tsx";
import { PlanPane } from "./plan-pane.tsx";
import { ReviewPane } from "./review-pane.tsx";

const paneTitles: Record<Pane, string> = { files: "Files", editor: "Editor", plan: "Plan" };

export function App() {
  const isInspecting = project.value.inspected !== undefined;
  const reviewed = isReviewing.value && base.value;
  const [planShare, setPlanShare] = useState(48);
  useEffect(ignoreDoubleClicks, []);
  return (
    <>
      <Header />
      <main
        class={isInspecting || reviewed ? "inspecting" : "playground"}
        data-pane={pane.value}
        style={{ "--plan-width": `${planShare}%` }}
      >
        {!isInspecting && !reviewed && (
          <>
            <PaneSwitch />
            <FilesPane />
            <EditorPane />
            <Divider
              share={planShare}
              onMove={(share) => setPlanShare(Math.round(Math.min(70, Math.max(25, share)) * 10) / 10)}
            />
          </>
        )}
        {reviewed ? <ReviewPane base={reviewed} /> : <PlanPane />}
        <Notices />
        <DropTarget />
      </main>
    </>
  );
}

/** The second click would repeat an action, or fall on whatever button has come in the place of the first. */
function ignoreDoubleClicks(): void {
  const ignore = (event: MouseEvent) => {
    if (event.detail < 2 || !(event.target as Element).closest(".button")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", ignore, { capture: true });
}

function PaneSwitch() {
  return (
    <div class="pane-switch">
      {(Object.keys(paneTitles) as Pane[]).map((name) => (
        <button
          key={name}
          type="button"
          aria-pressed={pane.value === name}
          onClick={() => {
            pane.value = name;
          }}
        >
          {paneTitles[name]}
        </button>
      ))}
    </div>
  );
}

function Divider({ share, onMove }: { share: number; onMove(share: number): void }) {
  return (
    <hr
      class="divider"
      tabIndex={0}
      aria-label="Width of the plan"
      aria-orientation="vertical"
      aria-valuenow={share}
      onKeyDown={(event) => onMove(share + ({ ArrowLeft: 2, ArrowRight: -2 }[event.key] ?? 0))}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId)) onMove(100 - (100 * event.clientX) / innerWidth);
      }}
    />
  );
}

function DropTarget() {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    function listen(
      type: "dragover" | "dragleave" | "drop",
      handle: (transfer: DataTransfer, event: DragEvent) => void,
    ) {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        handle(event.dataTransfer, event);
      };
      addEventListener(type, listener, { signal: listening.signal });
    }
    listen("dragover", () => setOver(true));
    listen("dragleave", (_, event) => setOver(event.relatedTarget !== null));
    listen("drop", (transfer) => {
      setOver(false);
      void attempt(async () => openFiles(await readDropped(transfer)));
    });
    return () => listening.abort();
  }, []);
  return isOver ? (
    <p class="drop-target">Drop a checkout, a folder, a zip, a state or a plan. Nothing is uploaded.</p>
  ) : null;
}
