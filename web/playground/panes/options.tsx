import { type Mode, modes } from "../../client/options.ts";
import { isDownloaded, isLoadedUnasked, isState, isVarFile, type Project, rootsOf } from "../../project/project.ts";
import { changeSettings, project } from "../store.ts";
import { Icon } from "./icons.tsx";

/** The settings that differ from the defaults, as the command line would spell them. */
export function flagsOf({ files, settings }: Project): string[] {
  const { mode, state, base, unknownVars, workspace, varFiles, vars, targets, excludes, replace } = settings;
  return [
    ...(mode === "normal" ? [] : [`-${mode}`]),
    ...(workspace ? [`TF_WORKSPACE=${workspace}`] : []),
    ...(base ? [`-base=${base}`] : files.has(state) ? [`-state=${state}`] : []),
    ...(unknownVars ? ["-unknown-vars"] : []),
    ...(settings.sampleAccount ? ["-sample-account"] : []),
    ...settings.overrides.map((path) => `-overrides=${path}`),
    ...assignmentsOf(settings.remoteStates).map((line) => `-remote-state=${line}`),
    ...assignmentsOf(settings.modules).map((line) => `-module=${line}`),
    ...varFiles.filter((path) => files.has(path)).map((path) => `-var-file=${path}`),
    ...Object.keys(vars).map((name) => `-var=${name}=…`),
    ...targets.map((address) => `-target=${address}`),
    ...excludes.map((address) => `-exclude=${address}`),
    ...replace.map((address) => `-replace=${address}`),
  ];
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
      <label class="setting">
        Workspace
        <input
          class="field code"
          placeholder="default"
          spellcheck={false}
          value={settings.workspace}
          onInput={(event) => changeSettings({ workspace: event.currentTarget.value.trim() })}
        />
      </label>
      <Base />
      <Addresses label="Target" setting="targets" />
      <Addresses label="Exclude" setting="excludes" />
      <Addresses label="Replace" setting="replace" />
      <Lines
        label="Override files"
        placeholder="One path a line"
        lines={settings.overrides}
        onChange={(overrides) => changeSettings({ overrides })}
      />
      <Paths label="Other roots' outputs" placeholder="ADDRESS=FILE" setting="remoteStates" />
      <Paths label="Modules" placeholder="SOURCE=FOLDER" setting="modules" />
      <Switch label="Take variables that are not set as not known" setting="unknownVars" />
      <Switch label="Use samples for the AWS account and its zones" setting="sampleAccount" />
      {varFiles.length > 0 && <VarFiles paths={varFiles} chosen={settings.varFiles} />}
      {Object.keys(settings.vars).length > 0 && <GivenVariables vars={settings.vars} />}
    </fieldset>
  );
}

function Base() {
  const { files, settings } = project.value;
  const others = rootsOf(files).filter((root) => root !== settings.root);
  if (others.length === 0 && !settings.base) return null;
  return (
    <label class="setting">
      Compare with
      <select
        class="field"
        value={settings.base}
        onChange={(event) => changeSettings({ base: event.currentTarget.value })}
      >
        <option value="">The state</option>
        {others.map((root) => (
          <option value={root || "."}>The code in {root || "the top folder"}</option>
        ))}
      </select>
    </label>
  );
}

function Switch({ label, setting }: { label: string; setting: "unknownVars" | "sampleAccount" }) {
  return (
    <label class="check wide">
      <input
        type="checkbox"
        checked={project.value.settings[setting]}
        onChange={(event) => changeSettings({ [setting]: event.currentTarget.checked })}
      />{" "}
      {label}
    </label>
  );
}

function Addresses({ label, setting }: { label: string; setting: "targets" | "excludes" | "replace" }) {
  const onChange = (lines: string[]) => changeSettings({ [setting]: lines });
  return (
    <Lines label={label} placeholder="One address a line" lines={project.value.settings[setting]} onChange={onChange} />
  );
}

function Paths({ setting, ...rest }: { label: string; placeholder: string; setting: "remoteStates" | "modules" }) {
  const onChange = (lines: string[]) => changeSettings({ [setting]: pathsOf(lines) });
  return <Lines {...rest} lines={assignmentsOf(project.value.settings[setting])} onChange={onChange} />;
}

function Lines(props: { label: string; placeholder: string; lines: string[]; onChange(lines: string[]): void }) {
  return (
    <label class="setting">
      {props.label}
      <textarea
        class="field code"
        rows={2}
        placeholder={props.placeholder}
        spellcheck={false}
        defaultValue={props.lines.join("\n")}
        onInput={(event) => props.onChange(event.currentTarget.value.split("\n").flatMap((line) => line.trim() || []))}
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
