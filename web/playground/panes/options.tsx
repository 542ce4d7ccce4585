import { useLayoutEffect, useRef } from "preact/hooks";
import { type Mode, optionTable } from "../../client/model.ts";
import { modes } from "../../client/options.ts";
import { isDownloaded, isLoadedUnasked, isState, isVarFile, type Project } from "../../project/project.ts";
import type { Settings } from "../../project/settings.ts";
import { changeSettings, project } from "../store.ts";
import { Icon } from "./icons.tsx";

/** The options that the command line has a flag of their own for. The others have controls that are made for them. */
type Flagged = { [Name in keyof Table]: Table[Name]["flag"] extends "" ? never : Name }[keyof Table];
type Table = typeof optionTable;

interface Wording {
  label: string;
  placeholder?: string;
  /** Reads the lines of an option that is a map. Its values are paths unless this is given. */
  read?(lines: string[]): Record<string, string>;
}

/** In the order of the form. The type checker asks for an entry when the engine gains an option. */
const wordings: Record<Flagged, Wording> = {
  targets: { label: "Target", placeholder: "One address a line" },
  excludes: { label: "Exclude", placeholder: "One address a line" },
  replace: { label: "Replace", placeholder: "One address a line" },
  overrides: { label: "Override files", placeholder: "One path a line" },
  remoteStates: { label: "Other roots' outputs", placeholder: "ADDRESS=FILE" },
  modules: { label: "Modules", placeholder: "SOURCE=FOLDER" },
  env: { label: "Environment for Terragrunt", placeholder: "NAME=VALUE", read: valuesOf },
  features: { label: "Terragrunt feature flags", placeholder: "NAME=VALUE", read: valuesOf },
  unit: { label: "Unit of a Terragrunt stack", placeholder: "Its name" },
  unknownVars: { label: "Take variables that are not set as not known" },
  sampleAccount: { label: "Use samples for the AWS account and its zones" },
};
const flagged = Object.keys(wordings) as Flagged[];

/** The settings that differ from the defaults, as the command line would spell them. */
export function flagsOf({ files, settings }: Project, hasBase: boolean): string[] {
  const { mode, state, base, workspace, varFiles, vars } = settings;
  const against = base ? [`-base=${base}`] : files.has(state) ? [`-state=${state}`] : [];
  return [
    ...(mode === "normal" ? [] : [`-${mode}`]),
    ...(workspace ? [`TF_WORKSPACE=${workspace}`] : []),
    ...(hasBase ? [] : against),
    ...varFiles.filter((path) => files.has(path)).map((path) => `-var-file=${path}`),
    ...Object.keys(vars).map((name) => `-var=${name}=…`),
    ...Object.keys(settings.env).map((name) => `-env=${name}=…`),
    ...flagged.flatMap((name) => (name === "env" ? [] : spell(optionTable[name].flag, settings[name]))),
  ];
}

function spell(flag: string, value: Settings[keyof Settings]): string[] {
  if (!value) return [];
  if (value === true) return [`-${flag}`];
  const texts = typeof value === "string" ? [value] : Array.isArray(value) ? value : assignmentsOf(value);
  return texts.map((text) => `-${flag}=${text}`);
}

const assignmentsOf = (paths: Record<string, string>) => Object.entries(paths).map((entry) => entry.join("="));

/** Cuts at the last equals sign, since a source's ?ref= has one. A line that is half typed is passed over. */
function pathsOf(lines: string[]): Record<string, string> {
  return Object.fromEntries(
    lines.flatMap((line) => {
      const [, name, path] = /^(.+)=(.+)$/.exec(line) ?? [];
      return name && path ? [[name.trim(), path.trim()]] : [];
    }),
  );
}

/** Cuts at the first equals sign, since a value may have one. */
function valuesOf(lines: string[]): Record<string, string> {
  return Object.fromEntries(
    lines.flatMap((line) => {
      const [, name, value = ""] = /^([^=]+)=(.*)$/.exec(line) ?? [];
      return name ? [[name.trim(), value]] : [];
    }),
  );
}

export function Options() {
  const { files, settings } = project.value;
  const paths = [...files.keys()].filter((path) => !isDownloaded(path)).sort();
  const varFiles = paths.filter((path) => isVarFile(path) && !isLoadedUnasked(path));
  return (
    <fieldset class="options" aria-label="Options">
      <label class="setting">
        Mode
        <select
          class="field"
          value={settings.mode}
          onChange={(event) => changeSettings({ mode: event.currentTarget.value as Mode })}
        >
          {modes.map((mode) => (
            <option value={mode}>{mode}</option>
          ))}
        </select>
      </label>
      <label class="setting">
        State
        <select
          class="field"
          value={files.has(settings.state) ? settings.state : ""}
          onChange={(event) => changeSettings({ state: event.currentTarget.value })}
        >
          <option value="">The workspace's own</option>
          {paths
            .filter((path) => isState(project.value, path))
            .map((path) => (
              <option value={path}>{path}</option>
            ))}
        </select>
      </label>
      <Control name="workspace" label="Workspace" placeholder="default" />
      {flagged.map((name) => (
        <Control key={name} name={name} {...wordings[name]} />
      ))}
      {varFiles.length > 0 && <VarFiles paths={varFiles} chosen={settings.varFiles} />}
      {Object.keys(settings.vars).length > 0 && <GivenVariables vars={settings.vars} />}
    </fieldset>
  );
}

/** Draws the control that suits the option's type. */
function Control({ name, label, placeholder, read: readMap = pathsOf }: Wording & { name: keyof Settings }) {
  const value = project.value.settings[name];
  const set = (next: typeof value) => changeSettings({ [name]: next });
  if (typeof value === "boolean") {
    return (
      <label class="check wide">
        <input type="checkbox" checked={value} onChange={(event) => set(event.currentTarget.checked)} /> {label}
      </label>
    );
  }
  if (typeof value === "string") {
    return (
      <label class="setting">
        {label}
        <input
          class="field code"
          placeholder={placeholder}
          spellcheck={false}
          value={value}
          onInput={(event) => set(event.currentTarget.value.trim())}
        />
      </label>
    );
  }
  const [lines, read] = Array.isArray(value) ? [value, (lines: string[]) => lines] : [assignmentsOf(value), readMap];
  return <Lines label={label} placeholder={placeholder} lines={lines} onChange={(lines) => set(read(lines))} />;
}

function Lines(props: Wording & { lines: string[]; onChange(lines: string[]): void }) {
  const area = useRef<HTMLTextAreaElement>(null);
  const text = props.lines.join("\n");
  const typed = useRef(false);
  // Another root, another tab or an undo may bring other lines. What is typed here stays as it is, half lines included.
  useLayoutEffect(() => {
    if (area.current && !typed.current) area.current.value = text;
    typed.current = false;
  }, [text, project.value.settings]);
  function read(event: { currentTarget: HTMLTextAreaElement }) {
    typed.current = true;
    props.onChange(event.currentTarget.value.split("\n").flatMap((line) => line.trim() || []));
  }
  return (
    <label class="setting">
      {props.label}
      <textarea
        class="field code"
        rows={2}
        placeholder={props.placeholder}
        spellcheck={false}
        ref={area}
        onInput={read}
      />
    </label>
  );
}

function VarFiles({ paths, chosen }: { paths: string[]; chosen: string[] }) {
  const toggle = (path: string) =>
    changeSettings({ varFiles: chosen.includes(path) ? chosen.filter((other) => other !== path) : [...chosen, path] });
  return (
    <fieldset class="setting wide">
      <legend>Var files, applied in the order that you tick them</legend>
      {paths.map((path) => (
        <label key={path} class="check code">
          <input type="checkbox" checked={chosen.includes(path)} onChange={() => toggle(path)} /> {path}
        </label>
      ))}
    </fieldset>
  );
}

/** Values are not drawn, since some are secrets. Removing one brings its question back. */
function GivenVariables({ vars }: { vars: Record<string, string> }) {
  const unset = (name: string) =>
    changeSettings({ vars: Object.fromEntries(Object.entries(vars).filter(([other]) => other !== name)) });
  return (
    <fieldset class="setting wide">
      <legend>Variables that you gave</legend>
      <div class="chips">
        {Object.keys(vars).map((name) => (
          <button key={name} type="button" class="button code" aria-label={`Unset ${name}`} onClick={() => unset(name)}>
            {name} <Icon name="close" />
          </button>
        ))}
      </div>
    </fieldset>
  );
}
