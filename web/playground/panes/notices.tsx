import { titleOf } from "../../project/project.ts";
import { downloadWhole } from "../downloading.ts";
import { attempt, notice } from "../notices.ts";
import { unstored } from "../persistence.ts";
import { Icon } from "./icons.tsx";

export function Notices() {
  return (
    <div class="notices">
      {unstored.value.map((keeper) => (
        <div key={keeper.project.id} class="unstored" role="alert" data-tone="delete">
          <p>
            <strong>This browser has not stored your latest work on {titleOf(keeper.project)}.</strong>{" "}
            {keeper.failure.value} It keeps trying.
          </p>
          <button type="button" class="button" onClick={() => attempt(() => downloadWhole(keeper.project))}>
            Download it
          </button>
        </div>
      ))}
      <Notice />
    </div>
  );
}

function Notice() {
  const { text, isError, action } = notice.value ?? {};
  const dismiss = () => {
    notice.value = undefined;
  };
  if (!text) return null;
  return (
    <div class="notice" role={isError ? "alert" : "status"} data-tone={isError ? "delete" : "read"}>
      <p>{text}</p>
      {action && (
        <button
          type="button"
          class="button"
          onClick={() => {
            dismiss();
            action.run();
          }}
        >
          {action.label}
        </button>
      )}
      <button type="button" class="button plain" aria-label="Dismiss" onClick={dismiss}>
        <Icon name="close" />
      </button>
    </div>
  );
}
