// The actions on whole files, which can be undone. The editor has its own history for text.
import { batch } from "@preact/signals";
import { mainFileOf, type Project } from "../project/project.ts";
import { type Step, stepBetween, withStep, withStepUndone } from "../project/undo.ts";
import { type Notice, notice } from "./notices.ts";
import { change, position, project } from "./store.ts";

/** Makes a change, and gives the button with which a notice undoes it. */
export function act(label: string, edit: (current: Project) => Project, rest?: Partial<Step>): Notice["action"] {
  const before = project.value;
  return batch(() => {
    change(edit);
    const step = { ...stepBetween(before, project.value, label), ...rest };
    change((current) => withStep(current, step));
    showSomeFile();
    return { label: "Undo", run: () => undo(step.id) };
  });
}

/** Does nothing if the step has been undone already, here or in another tab. */
export function undo(id: string): void {
  const step = project.value.steps.find((each) => each.id === id);
  if (!step) return;
  const { project: undone, remarks } = withStepUndone(project.value, step);
  const deleted = step.files.find(({ after }) => !after);
  batch(() => {
    change(() => undone);
    if (deleted) position.value = { path: deleted.path };
    showSomeFile();
    notice.value = remarks.length > 0 ? { text: remarks.join(" ") } : undefined;
  });
}

function showSomeFile(): void {
  if (!project.value.files.has(position.value.path)) position.value = { path: mainFileOf(project.value) };
}
