import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { fragmentOf } from "../../project/archive.ts";
import { type Project, sizeOf } from "../../project/project.ts";
import { type Category, categories, type Sensitive, typedValuesOf, withoutSensitive } from "../../project/sharing.ts";
import { count } from "../../view/actions.tsx";
import { Paged } from "../../view/text.tsx";
import { base } from "../comparing.ts";
import { download } from "../downloading.ts";
import { some } from "../notices.ts";
import { rootFolders } from "../roots.ts";
import { findSensitive } from "../sniffing.ts";
import { project } from "../store.ts";
import { Icon } from "./icons.tsx";

/** Chromium opens no longer address. */
const longestLink = 2 ** 21;
/** More than this cannot fit, and would take long to compress. */
const mostBytes = 16 * longestLink;

function linkTo(shared: Project): string | undefined {
  if (sizeOf(shared.files) > mostBytes) return undefined;
  const link = location.origin + location.pathname + fragmentOf(shared);
  return link.length <= longestLink ? link : undefined;
}

export function ShareDialog({ onClose }: { onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  // What is shared is what was looked at, though another tab may go on editing.
  const [whole] = useState(project.value);
  const [sensitive, setSensitive] = useState<Sensitive>();
  const [error, setError] = useState<Error>();
  useEffect(() => void findSensitive(whole).then(setSensitive, setError), []);

  return (
    <dialog ref={dialog} class="dialog" aria-labelledby="share-title" onClose={onClose}>
      <div class="heading">
        <h2 id="share-title">Share by link</h2>
        <button type="button" class="button plain" aria-label="Close" onClick={() => dialog.current?.close()}>
          <Icon name="close" />
        </button>
      </div>
      <p class="quiet">
        The link itself holds the files. No server gets them, and anyone who has the link can read them.
      </p>
      {base.value && <p>The link does not hold {base.value.label}, which these files are compared with.</p>}
      {sensitive && <Choice whole={whole} sensitive={sensitive} />}
      {error && <p role="alert">The files could not be checked for secrets, so there is no link. {error.message}</p>}
      {!sensitive && !error && <p role="status">Looking for states and variable values among the files…</p>}
    </dialog>
  );
}

const labels: Record<Category, string> = {
  states: "Include states and plans",
  variables: "Include tfvars and variable values",
  credentials: "Include keys and credentials",
};

function Choice({ whole, sensitive }: { whole: Project; sensitive: Sensitive }) {
  const [included, setIncluded] = useState<Category[]>([]);
  const [copied, setCopied] = useState<string>();
  const shared = useMemo(() => withoutSensitive(whole, sensitive, included, rootFolders.peek()), [included]);
  const link = useMemo(() => linkTo(shared), [shared]);
  const names = { ...sensitive, variables: [...sensitive.variables, ...typedValuesOf(whole)] };
  const present = categories.filter((category) => names[category].length > 0);
  const toggle = (category: Category) =>
    setIncluded(included.includes(category) ? included.filter((other) => other !== category) : [...included, category]);
  return (
    <>
      {present.length > 0 && (
        <div class="warning" data-tone="update">
          <p>
            <strong>These often hold secrets in the clear.</strong> They are left out unless you tick them, and the
            reader is told their names.
          </p>
          {present.map((category) => (
            <div key={category}>
              <label class="check">
                <input type="checkbox" checked={included.includes(category)} onChange={() => toggle(category)} />
                {labels[category]}
              </label>
              <p class="names code">{some(names[category])}</p>
            </div>
          ))}
        </div>
      )}
      <details open={shared.files.size <= 6}>
        <summary>{count(shared.files.size, "file")} in the link</summary>
        <Paged items={[...shared.files.keys()].sort()} draw={(path) => <div class="code">{path}</div>} />
      </details>
      {link ? (
        <input
          class="field code"
          aria-label="Link"
          readOnly
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
      ) : (
        <p role="alert">These files are too large for a link. Pass them on as a zip instead.</p>
      )}
      <div class="buttons">
        <button type="button" class="button" onClick={() => download(shared)}>
          Save as a zip
        </button>
        {link && navigator.clipboard && (
          <button
            type="button"
            class="button primary"
            onClick={() => navigator.clipboard.writeText(link).then(() => setCopied(link))}
          >
            {copied === link ? "Copied" : "Copy link"}
          </button>
        )}
      </div>
    </>
  );
}
