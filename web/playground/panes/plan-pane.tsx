import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { examples } from "../../examples/index.ts";
import { privateFilesOf } from "../../project/privacy.ts";
import { inspectableIn, isConfiguration, isDownloaded } from "../../project/project.ts";
import type { Tone } from "../../view/actions.tsx";
import { PlanView } from "../../view/plan-view.tsx";
import { type Host, HostContext } from "../../view/source.ts";
import { base } from "../comparing.ts";
import { attempt, some } from "../notices.ts";
import { isCurrent, isStale, lastGood, latest, limitFactor, showsSensitive, subject } from "../planner.ts";
import { lastSimulation, simulate } from "../simulation.ts";
import { append, change, openPlace, project } from "../store.ts";
import { undo } from "../undoing.ts";
import { Compared } from "./compared.tsx";
import { KeepPrivate } from "./files-pane.tsx";
import { Icon } from "./icons.tsx";
import { MissingModules } from "./missing-modules.tsx";
import { flagsOf, Options } from "./options.tsx";
import { Problems } from "./problems.tsx";
import { Working } from "./working.tsx";

const editingHost: Host = {
  openPlace,
  addOverride: (block) => append("planlens.tfmock.hcl", block),
  addMoved: (blocks) => append("moved.tf", blocks),
};

/** The lines that an inspected plan names are not those of the files that are open. */
const inspectingHost: Host = {};

export function PlanPane() {
  const { inspected, id } = project.value;
  const shown = lastGood.value;
  return (
    <section class="pane planning" aria-label="Plan" aria-busy={!latest.value}>
      <HostContext.Provider value={inspected ? inspectingHost : editingHost}>
        {inspected ? <InspectingBar path={inspected} /> : <PlanningBar key={id} />}
        {!inspected && <LostFiles />}
        {!inspected && <WithheldConfiguration />}
        <MissingModules />
        <Problems />
        {shown && isStale.value && !latest.value?.outcome.overview && (
          <p class="stale-note">
            {latest.value ? "The last good plan" : "The plan from before your edit. The engine is on its way."}
          </p>
        )}
        {shown && (
          <div class={isStale.value ? "panel stale" : "panel"}>
            <PlanView key={subject.value} source={shown.source} />
          </div>
        )}
        {!latest.value && !shown && <p class="empty">{inspected ? "Reading…" : "Planning…"}</p>}
        <Working />
      </HostContext.Provider>
    </section>
  );
}

function SensitiveSwitch() {
  const toggle = () => {
    showsSensitive.value = !showsSensitive.value;
  };
  return (
    <label class="check end">
      <input type="checkbox" checked={showsSensitive.value} onChange={toggle} /> Show sensitive
    </label>
  );
}

function InspectingBar({ path }: { path: string }) {
  const choices = inspectableIn(project.value);
  const inspect = (inspected?: string) => change((current) => ({ ...current, inspected }));
  return (
    <div class="bar">
      <button type="button" class="button" onClick={() => inspect(undefined)}>
        <Icon name="back" /> Playground
      </button>
      <h2 class="title code">{path}</h2>
      {choices.length > 1 && (
        <select
          class="field"
          aria-label="Plan or state to show"
          value={path}
          onChange={(event) => inspect(event.currentTarget.value)}
        >
          {choices.map((choice) => (
            <option value={choice}>{choice}</option>
          ))}
        </select>
      )}
      <KeepPrivate />
      <SensitiveSwitch />
    </div>
  );
}

const whyNotWhileComparing =
  "A comparison has no state to change. To simulate, choose “The state” under “Compare with”.";

function PlanningBar() {
  const [showsOptions, setShowsOptions] = useState(false);
  const [showsAbout, setShowsAbout] = useState(true);
  const [isSimulating, setSimulating] = useState(false);
  const example = examples.find(({ id }) => id === project.value.example);
  const flags = flagsOf(project.value, base.value !== undefined);
  if (limitFactor.value > 1) flags.push(`-limits=${limitFactor.value}`);
  const isComparing = base.value !== undefined || project.value.settings.base !== "";
  const canSimulate = isCurrent.value && latest.value?.outcome.overview !== undefined && !isSimulating && !isComparing;
  const simulation = lastSimulation.value;
  async function run(what: "apply" | "refresh") {
    if (isComparing) throw new Error(whyNotWhileComparing);
    if (!canSimulate) return;
    setSimulating(true);
    await simulate(what).finally(() => setSimulating(false));
  }
  const simulating = (what: "apply" | "refresh") => ({
    "aria-disabled": !canSimulate,
    title: isComparing ? whyNotWhileComparing : undefined,
    onClick: () => attempt(() => run(what)),
  });
  return (
    <>
      <div class="bar">
        <button type="button" class="button primary" {...simulating("apply")}>
          <Icon name="play" /> Simulate apply
        </button>
        <button type="button" class="button" {...simulating("refresh")}>
          Simulate refresh
        </button>
        {simulation && (
          <button
            type="button"
            class="button"
            aria-label="Undo the simulation"
            title="Undo the simulation"
            onClick={() => undo(simulation.id)}
          >
            <Icon name="undo" />
          </button>
        )}
        <button
          type="button"
          class="button plain"
          aria-expanded={showsOptions}
          onClick={() => setShowsOptions(!showsOptions)}
        >
          <Icon name="options" /> Options
        </button>
        <SensitiveSwitch />
      </div>
      <Compared />
      {showsOptions ? <Options /> : flags.length > 0 && <p class="flags code">{flags.join("  ")}</p>}
      {example && showsAbout && (
        <Banner tone="may-change" onClose={() => setShowsAbout(false)}>
          <strong>{example.title}.</strong> {example.about}
        </Banner>
      )}
    </>
  );
}

/** Stays until it is dismissed, because without its state a plan looks like a first one. */
function LostFiles() {
  const { files } = project.value;
  const lost = project.value.lost.filter((path) => !isDownloaded(path));
  if (lost.length === 0) return null;
  const names = lost.map((path) => (files.has(path) ? `the last edit of ${path}` : path));
  return (
    <Banner tone="update" onClose={() => change((current) => ({ ...current, lost: [] }))}>
      <strong>Not kept in this browser: {some(names)}.</strong> Drop a state again to plan against it.
    </Banner>
  );
}

/** Nobody expects a .tf file to go unstored, so this is said while there is time to act. */
function WithheldConfiguration() {
  const paths = project.value.keepsPrivate ? [] : privateFilesOf(project.value).filter(isConfiguration);
  if (paths.length === 0) return null;
  return (
    <Banner tone="update">
      <strong>A part of a state or a plan is in {some(paths)}.</strong> Until you take it out, or keep states in this
      browser, your edits there are not stored.
    </Banner>
  );
}

function Banner({ tone, onClose, children }: { tone: Tone; onClose?(): void; children: ComponentChildren }) {
  return (
    <div class="banner" data-tone={tone}>
      <p>{children}</p>
      {onClose && (
        <button type="button" class="button plain" aria-label="Hide this note" onClick={onClose}>
          <Icon name="close" />
        </button>
      )}
    </div>
  );
}
