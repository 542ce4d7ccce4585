import type { MissingModule } from "../../client/model.ts";
import { withModule } from "../../project/supplied.ts";
import { Paged } from "../../view/text.tsx";
import { notice } from "../notices.ts";
import { pick } from "../picking.ts";
import { latest } from "../planner.ts";
import { project } from "../store.ts";
import { act } from "../undoing.ts";

function choose(missing: MissingModule, kind: Parameters<typeof pick>[0]): void {
  const { id } = project.value;
  pick(kind, ({ files }) => {
    if (project.value.id !== id) return;
    const label = `Added ${missing.name}`;
    const action = act(label, (current) => withModule(current, missing, files));
    notice.value = { text: `${label}. Nothing checks that these files are that version.`, action };
  });
}

/** Asks for the files of each remote module that neither the project nor the site's mirror has. */
export function MissingModules() {
  const { missingModules = [] } = latest.value?.outcome ?? {};
  if (missingModules.length === 0) return null;
  return (
    <section class="missing-modules" data-tone="may-change" aria-labelledby="missing-modules-title">
      <p>
        <strong id="missing-modules-title">Modules that are not at hand.</strong> This page downloads from no other
        site. Add each one's files to see what it does.
      </p>
      <Paged
        items={missingModules}
        draw={(missing) => (
          <div key={missing.folder} class="missing-module">
            <span class="code">{missing.name}</span>
            <button
              type="button"
              class="button"
              aria-label={`Add folder for ${missing.name}`}
              onClick={() => choose(missing, { webkitdirectory: true })}
            >
              Add folder…
            </button>
            <button
              type="button"
              class="button"
              aria-label={`Add zip for ${missing.name}`}
              onClick={() => choose(missing, { accept: ".zip" })}
            >
              Add zip…
            </button>
          </div>
        )}
      />
    </section>
  );
}
