import { batch } from "@preact/signals";
import { useState } from "preact/hooks";
import type { Inputs, Place } from "../../client/model.ts";
import type { Base } from "../../project/base.ts";
import { titleOf } from "../../project/project.ts";
import { Diagnostics } from "../../view/diagnostics.tsx";
import { ReviewView } from "../../view/review.tsx";
import { HostContext } from "../../view/source.ts";
import { showsReview } from "../comparing.ts";
import { reviewProgress } from "../engine.ts";
import { attempt } from "../notices.ts";
import { swapRevisions } from "../opening.ts";
import { chosenRoot, review, reviewAgain, reviewsAll } from "../reviewing.ts";
import { chooseEnvironment } from "../roots.ts";
import { openPlace, pane, project } from "../store.ts";
import { chooseBase } from "./compare-dialog.tsx";
import { Icon } from "./icons.tsx";
import { Working } from "./working.tsx";

function openInEditor(inputs?: Inputs, place?: Place): void {
  batch(() => {
    if (inputs) chooseEnvironment(inputs);
    pane.value = "editor";
    if (place) openPlace(place);
    showsReview.value = false;
  });
}

export function ReviewPane({ base }: { base: Base }) {
  const { page, sides, diagnostics = [], markdown } = review.value ?? {};
  const inputs = sides?.[chosenRoot.value ?? -1]?.after;
  return (
    <section class="pane" aria-label="Review">
      <Bar base={base} markdown={markdown} />
      {page && (
        <HostContext.Provider value={inputs ? { openPlace: (place) => openInEditor(inputs, place) } : {}}>
          <ReviewView
            page={page}
            chosen={chosenRoot.value}
            onChoose={(index) => {
              chosenRoot.value = index;
            }}
            action={
              inputs && (
                <button type="button" class="button primary" onClick={() => openInEditor(inputs)}>
                  Open in the editor
                </button>
              )
            }
          />
        </HostContext.Provider>
      )}
      {!review.value && <Progress />}
      {review.value && !page && (
        <div class="problems alone" role="alert">
          <Diagnostics diagnostics={diagnostics} />
          <button type="button" class="button again" onClick={reviewAgain}>
            <Icon name="refresh" /> Review again
          </button>
        </div>
      )}
      <Working />
    </section>
  );
}

function Progress() {
  if (!reviewProgress.value) return <p class="empty">Finding the roots that the change touches…</p>;
  const { done, total, root } = reviewProgress.value;
  return (
    <div class="empty review-progress">
      <progress aria-label="Roots reviewed" value={done} max={total} />
      <p>
        Root {done + 1} of {total}: <span class="code">{root}</span>
      </p>
    </div>
  );
}

function Bar({ base, markdown }: { base: Base; markdown?: string }) {
  const [copied, setCopied] = useState<string>();
  const copy = (text: string) => attempt(() => navigator.clipboard.writeText(text).then(() => setCopied(text)));
  return (
    <div class="bar reviewing">
      <button type="button" class="button" onClick={() => openInEditor()}>
        <Icon name="back" /> Editor
      </button>
      <p class="compared">
        <strong>{titleOf(project.value)}</strong> compared with{" "}
        <button type="button" class="link" title="Choose another base" onClick={chooseBase}>
          {base.label}
        </button>
      </p>
      {!base.commit && (
        <button type="button" class="button" onClick={() => attempt(() => swapRevisions(base))}>
          Swap
        </button>
      )}
      <label class="check">
        <input
          type="checkbox"
          checked={reviewsAll.value}
          onChange={(event) => {
            reviewsAll.value = event.currentTarget.checked;
          }}
        />
        Plan every root
      </label>
      {markdown && navigator.clipboard && (
        <button type="button" class="button" onClick={() => copy(markdown)}>
          {copied === markdown ? "Copied" : "Copy as Markdown"}
        </button>
      )}
    </div>
  );
}
