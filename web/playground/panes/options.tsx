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
    ...varFiles.filter((path) => files.has(path)).map((path) => `-var-file=${path}`),
    ...Object.keys(vars).map((name) => `-var=${name}=…`),
    ...targets.map((address) => `-target=${address}`),
    ...excludes.map((address) => `-exclude=${address}`),
    ...replace.map((address) => `-replace=${address}`),
  ];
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
      <label class="check setting wide">
        <input
          type="checkbox"
          checked={settings.unknownVars}
          onChange={(event) => changeSettings({ unknownVars: event.currentTarget.checked })}
        />{" "}
        Take variables that are not set as not known
      </label>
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

function Addresses({ label, setting }: { label: string; setting: "targets" | "excludes" | "replace" }) {
  const linesOf = (text: string) => text.split("\n").flatMap((line) => line.trim() || []);
  return (
    <label class="setting">
      {label}
      <textarea
        class="field code"
        rows={2}
        placeholder="One address a line"
        spellcheck={false}
        defaultValue={project.value.settings[setting].join("\n")}
        onInput={(event) => changeSettings({ [setting]: linesOf(event.currentTarget.value) })}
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
