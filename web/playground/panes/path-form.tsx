import { useLayoutEffect, useRef } from "preact/hooks";
import { join } from "../../project/paths.ts";
import { project } from "../store.ts";

function faultOf(path: string): string {
  if (path === "") return "Give the file a name.";
  const taken = [...project.value.files.keys()].find(
    (other) => `${other}/`.startsWith(`${path}/`) || path.startsWith(`${other}/`),
  );
  return taken ? `There is already ${taken}.` : "";
}

interface Props {
  label: string;
  initial: string;
  onSubmit(path: string): void;
  onClose(): void;
}

/** Asks for a path that no file has. */
export function PathForm({ label, initial, onSubmit, onClose }: Props) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);
  function submit(event: Event) {
    event.preventDefault();
    const path = join(input.current?.value.trim() ?? "");
    input.current?.setCustomValidity(faultOf(path));
    if (!input.current?.reportValidity()) return;
    onSubmit(path);
    onClose();
  }
  return (
    <form class="path-form" onSubmit={submit}>
      <input
        ref={input}
        class="field code"
        aria-label={label}
        placeholder="variables.tf"
        spellcheck={false}
        defaultValue={initial}
        onInput={(event) => event.currentTarget.setCustomValidity("")}
        onKeyDown={(event) => event.key === "Escape" && onClose()}
        onBlur={onClose}
      />
    </form>
  );
}
