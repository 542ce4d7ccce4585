import { cancel, loading, slowCalls } from "../engine.ts";

/** Says what the user is waiting for. */
export function Working() {
  if (loading.value !== undefined) {
    return (
      <label class="working loading">
        Loading the engine <progress value={loading.value} />
      </label>
    );
  }
  if (slowCalls.value === 0) return null;
  return (
    <p class="working" role="status">
      <span class="spinner" /> Working…
      <button type="button" class="button" onClick={cancel}>
        Cancel
      </button>
    </p>
  );
}
