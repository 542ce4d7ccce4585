import type { Variable } from "../../client/model.ts";
import { changeSettings, project } from "../store.ts";

export function VariablesForm({ variables }: { variables: Variable[] }) {
  function submit(event: Event & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    const given = [...new FormData(event.currentTarget)].map(([name, value]) => [name, String(value)]);
    changeSettings({ vars: { ...project.value.settings.vars, ...Object.fromEntries(given) } });
  }
  return (
    <form class="variables" aria-labelledby="variables-title" onSubmit={submit}>
      <h2 id="variables-title">These variables have no value</h2>
      {variables.map(({ name, type, description, sensitive }) => (
        <label key={name} class="setting">
          <span>
            <span class="address">{name}</span> {description}
          </span>
          <input
            class="field code"
            name={name}
            {...(sensitive ? ({ type: "password" } as const) : ({ type: "text" } as const))}
            placeholder={type}
            autocomplete="off"
            spellcheck={false}
          />
        </label>
      ))}
      <div class="chips">
        <button type="submit" class="button primary">
          Plan with these values
        </button>
        <button type="button" class="button" onClick={() => changeSettings({ unknownVars: true })}>
          Plan without them
        </button>
      </div>
    </form>
  );
}
