import { useLayoutEffect, useState } from "preact/hooks";
import { examples } from "../../examples/index.ts";
import { downloadWhole } from "../downloading.ts";
import logo from "../logo.svg";
import { attempt } from "../notices.ts";
import { isReadyOffline } from "../offline.ts";
import { openBlank, openExample, openFiles } from "../opening.ts";
import { forgetSaved, openSaved, savedWork } from "../persistence.ts";
import { pick } from "../picking.ts";
import { project } from "../store.ts";
import { undo } from "../undoing.ts";
import { CompareDialog, chooseBase, isChoosingBase } from "./compare-dialog.tsx";
import { Icon } from "./icons.tsx";
import { Menu, MenuItem } from "./menu.tsx";
import { ShareDialog } from "./share-dialog.tsx";

export function Header() {
  const [isSharing, setSharing] = useState(false);
  return (
    <header class="header">
      <h1>
        <img src={logo} alt="" width="24" height="24" /> <span class="wordmark">planlens</span>
      </h1>
      <Menu label={<Label icon="folder" text="Open" />}>
        <MenuItem onPick={() => pick({ webkitdirectory: true }, openFiles)}>A folder…</MenuItem>
        <MenuItem onPick={() => pick({ multiple: true }, openFiles)}>
          Files… <span class="quiet">a zip, a state, a plan, a pack</span>
        </MenuItem>
        <MenuItem onPick={openBlank}>An empty playground</MenuItem>
        <SavedWork />
      </Menu>
      <Menu label={<Label icon="book" text="Examples" />}>
        {examples.map((example) => (
          <MenuItem key={example.id} onPick={() => openExample(example)}>
            {example.title}
          </MenuItem>
        ))}
      </Menu>
      <button type="button" class="button plain" onClick={chooseBase}>
        <Label icon="compare" text="Compare" />
      </button>
      <UndoButton />
      <p class="promise quiet">Nothing leaves this page.{isReadyOffline.value && " Ready to work offline."}</p>
      <button type="button" class="button plain" onClick={() => setSharing(true)}>
        <Label icon="link" text="Share" />
      </button>
      <button type="button" class="button plain" onClick={() => attempt(() => downloadWhole(project.value))}>
        <Label icon="download" text="Download" />
      </button>
      <ThemeMenu />
      {isSharing && <ShareDialog onClose={() => setSharing(false)} />}
      {isChoosingBase.value && <CompareDialog />}
    </header>
  );
}

function Label({ icon, text }: { icon: Parameters<typeof Icon>[0]["name"]; text: string }) {
  return (
    <>
      <Icon name={icon} /> <span class="label">{text}</span>
    </>
  );
}

function UndoButton() {
  const step = project.value.steps.at(-1);
  if (!step) return null;
  const label = `Undo: ${step.label}`;
  return (
    <button type="button" class="button plain" aria-label={label} title={label} onClick={() => undo(step.id)}>
      <Label icon="undo" text="Undo" />
    </button>
  );
}

function SavedWork() {
  if (savedWork.value.length === 0) return null;
  return (
    <>
      <p class="caption">Your work in this browser</p>
      {savedWork.value.map(({ id, name, savedAt }) => (
        <div key={id} class="saved">
          <MenuItem onPick={() => id !== project.value.id && attempt(() => openSaved(id))}>
            {name}{" "}
            <span class="quiet">
              {new Date(savedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}
            </span>
          </MenuItem>
          <button
            type="button"
            class="button plain"
            aria-label={`Forget ${name}`}
            title="Forget"
            onClick={() => confirm(`Remove ${name} from this browser?`) && attempt(() => forgetSaved(id))}
          >
            <Icon name="close" />
          </button>
        </div>
      ))}
    </>
  );
}

const themes = { system: "As the system", light: "Light", dark: "Dark" };

function ThemeMenu() {
  useLayoutEffect(() => {
    try {
      document.documentElement.dataset.theme = localStorage.getItem("planlens theme") ?? "system";
    } catch {
      // A browser that refuses storage has no choice to recall.
    }
  }, []);
  function choose(theme: string) {
    document.documentElement.dataset.theme = theme;
    localStorage.setItem("planlens theme", theme);
  }
  return (
    <Menu label={<Label icon="theme" text="Theme" />}>
      {Object.entries(themes).map(([theme, title]) => (
        <MenuItem key={theme} onPick={() => attempt(() => choose(theme))}>
          {title}
        </MenuItem>
      ))}
    </Menu>
  );
}
