import { signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Choice, Repository } from "../../git/repository.ts";
import type { GitFolder } from "../../project/intake.ts";
import { titleOf } from "../../project/project.ts";
import { Paged } from "../../view/text.tsx";
import { compareWith, gitFolder } from "../comparing.ts";
import { openAsBase } from "../opening.ts";
import { pick } from "../picking.ts";
import { project } from "../store.ts";

export const isChoosingBase = signal(false);

export function chooseBase(): void {
  isChoosingBase.value = true;
}

export function CompareDialog() {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  const picking = (kind: Parameters<typeof pick>[0]) => () => {
    close();
    pick(kind, openAsBase);
  };
  return (
    <dialog
      ref={dialog}
      class="dialog"
      aria-labelledby="compare-title"
      onClose={() => {
        isChoosingBase.value = false;
      }}
    >
      <h2 id="compare-title">Compare {titleOf(project.value)} with an earlier revision</h2>
      <p class="quiet">Every root that the change touches is planned. That needs no state, variables or credentials.</p>
      {gitFolder.value ? (
        <Revisions folder={gitFolder.value} onDone={close} />
      ) : (
        <p>
          To choose a branch or a commit, drop the top folder of a Git checkout. Its history is not stored, so drop it
          again after a reload.
        </p>
      )}
      <div class="buttons">
        <button type="button" class="button" onClick={picking({ webkitdirectory: true })}>
          An earlier folder…
        </button>
        <button type="button" class="button" onClick={picking({ accept: ".zip" })}>
          An earlier zip…
        </button>
        <button type="button" class="button" onClick={close}>
          Close
        </button>
      </div>
    </dialog>
  );
}

const loadGit = () => import("../../git/base.ts");

/** A browser refuses to read a file that has been written since it was dropped. */
const messageOf = (error: Error) =>
  error instanceof DOMException ? "The checkout has changed on disk. Drop it again." : error.message;

function Revisions({ folder, onDone }: { folder: GitFolder; onDone(): void }) {
  const [opened, setOpened] = useState<{ repository: Repository; choices: Choice[] }>();
  const [typed, setTyped] = useState("");
  const [fromMergeBase, setFromMergeBase] = useState(true);
  const [isReading, setReading] = useState(false);
  const [error, setError] = useState<string>();
  const isOpen = useRef(true);
  const input = useRef<HTMLInputElement>(null);

  async function reading(work: () => Promise<void>) {
    setError(undefined);
    setReading(true);
    await work().catch((error) => setError(messageOf(error)));
    setReading(false);
  }
  useEffect(() => {
    void reading(async () => {
      const repository = await (await loadGit()).Repository.open(folder);
      setOpened({ repository, choices: await repository.choices() });
    });
    return () => {
      isOpen.current = false;
    };
  }, []);
  useEffect(() => input.current?.focus(), [opened]);

  function compare(revision?: string) {
    if (!opened || !revision || isReading) return;
    void reading(async () => {
      const base = await (await loadGit()).baseOf(opened.repository, revision, fromMergeBase, project.value.files);
      if (!isOpen.current) return;
      onDone();
      compareWith(base);
    });
  }
  const likeliest = opened?.choices[0]?.revision;
  const matching = opened?.choices.filter(({ revision, about }) =>
    `${revision} ${about}`.toLowerCase().includes(typed.trim().toLowerCase()),
  );
  return (
    <form
      class="revisions"
      onSubmit={(event) => {
        event.preventDefault();
        compare(typed.trim() || likeliest);
      }}
    >
      {matching && (
        <>
          <label class="setting">
            Branch, tag or commit
            <input
              ref={input}
              class="field code"
              placeholder={likeliest}
              spellcheck={false}
              value={typed}
              onInput={(event) => setTyped(event.currentTarget.value)}
            />
          </label>
          <button type="submit" class="button primary" aria-disabled={isReading}>
            Review
          </button>
          <div class="choices">
            <Paged
              items={matching}
              draw={({ revision, about }) => (
                <button type="button" class="node" onClick={() => compare(revision)}>
                  <span>
                    <span class="address">{revision}</span> <span class="quiet">{about}</span>
                  </span>
                </button>
              )}
            />
          </div>
          <label class="check">
            <input type="checkbox" checked={fromMergeBase} onChange={() => setFromMergeBase(!fromMergeBase)} />
            Start where the branches parted, as a pull request does
          </label>
        </>
      )}
      {isReading && <p role="status">Reading the history…</p>}
      {error && (
        <p class="warning" data-tone="delete" role="alert">
          {error}
        </p>
      )}
    </form>
  );
}
