import type { Diagnostic } from "../../client/model.ts";
import { leftOutName } from "../../project/sharing.ts";
import { count } from "../../view/actions.tsx";
import { Diagnostics } from "../../view/diagnostics.tsx";
import { gitFolder, unseen } from "../comparing.ts";
import { isCurrent, lastGood, latest, limitFactor, planAgain, subject } from "../planner.ts";
import { applyFix, pathOf, project } from "../store.ts";
import { Icon } from "./icons.tsx";
import { VariablesForm } from "./variables-form.tsx";

export function Problems() {
  const { diagnostics = [], missingVariables } = latest.value?.outcome ?? {
    diagnostics: lastGood.value?.prepared?.diagnostics,
  };
  if (diagnostics.length === 0 && !missingVariables) return null;
  // A fix's offsets hold only for the text that was planned.
  const list = (some: Diagnostic[]) => (
    <Diagnostics diagnostics={some} onFix={(fix) => isCurrent.value && applyFix(fix)} />
  );
  if (!latest.value || latest.value.outcome.overview) {
    // Without its state, the plan of a link or a bundle looks like a first one.
    const lacksFiles = project.value.files.has(pathOf(leftOutName));
    return (
      <details class="problems warnings" open={lacksFiles || undefined}>
        <summary>
          <strong>{count(diagnostics.length, "warning")}:</strong> {diagnostics[0]?.summary}
        </summary>
        {list(diagnostics)}
      </details>
    );
  }
  const { wasStopped, outcome } = latest.value;
  return (
    <div class={lastGood.value ? "problems" : "problems alone"} role="alert">
      {gitFolder.value && !unseen.value && diagnostics.some(({ severity }) => severity === "error") && (
        <p class="stale-note">
          A browser hides symbolic links. If this root has any, compare with HEAD, which takes them from Git.
        </p>
      )}
      {!wasStopped && !project.value.inspected && <VariablesForm key={subject.value} missing={missingVariables} />}
      {list(diagnostics)}
      {outcome.isPastLimit && <GoOn />}
      {wasStopped && (
        <button type="button" class="button again" onClick={planAgain}>
          <Icon name="refresh" /> Plan again
        </button>
      )}
    </div>
  );
}

/** A worker has at most 4 GB, which higher limits would no longer guard. */
const mostLimitFactor = 64;

function GoOn() {
  const factor = 4 * limitFactor.value;
  if (factor > mostLimitFactor) return null;
  const raise = () => {
    limitFactor.value = factor;
  };
  return (
    <button type="button" class="button again" onClick={raise}>
      <Icon name="play" /> Go on with {factor} times the limits
    </button>
  );
}
