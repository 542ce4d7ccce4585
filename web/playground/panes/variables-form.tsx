import { useRef } from "preact/hooks";
import type { Variable } from "../../client/model.ts";
import { lastGood, subject } from "../planner.ts";
import { environment } from "../roots.ts";
import { changeSettings, project } from "../store.ts";

/** The engine describes a variable only while it has no value. */
const described = new Map<string, Variable>();

/** Asks for the variables that have no value, and for those whose value has not given a plan yet. */
export function VariablesForm({ missing = [] }: { missing?: Variable[] }) {
  const form = useRef<HTMLFormElement>(null);
  const keyOf = (name: string) => `${subject.value} ${name}`;
  for (const variable of missing) described.set(keyOf(variable.name), variable);
  const given = new Map(Object.entries(project.value.settings.vars));
  const proven = new Map(Object.entries({ ...lastGood.value?.of.settings.vars, ...environment.value?.vars }));
  const unproven = [...given.keys()].filter((name) => given.get(name) !== proven.get(name));
  const names = [...new Set([...unproven, ...missing.map(({ name }) => name)])].sort();
  if (names.length === 0) return null;

  function submit(rest?: { unknownVars: boolean }) {
    const vars = new Map(given);
    for (const [name, value] of new FormData(form.current ?? undefined)) {
      if (String(value).trim() === "") vars.delete(name);
      else vars.set(name, value === emptyString ? "" : String(value));
    }
    changeSettings({ vars: Object.fromEntries(vars), ...rest });
  }
  return (
    <form
      ref={form}
      class="variables"
      aria-labelledby="variables-title"
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <h2 id="variables-title">{missing.length > 0 ? "These variables need a value" : "These values gave no plan"}</h2>
      {names.map((name) => {
        const { type, description, sensitive } = described.get(keyOf(name)) ?? { sensitive: true };
        return (
          <label key={name} class="setting">
            <span>
              <span class="address">{name}</span> {description}
            </span>
            <input
              class="field code"
              name={name}
              {...(sensitive ? ({ type: "password" } as const) : ({ type: "text" } as const))}
              placeholder={type}
              defaultValue={given.get(name) === "" ? emptyString : given.get(name)}
              autocomplete="off"
              spellcheck={false}
            />
          </label>
        );
      })}
      <p class="quiet">A blank field gives no value. For the empty string, type {emptyString}.</p>
      <div class="chips">
        <button type="submit" class="button primary">
          Plan with these values
        </button>
        {missing.length > 0 && (
          <button type="button" class="button" onClick={() => submit({ unknownVars: true })}>
            Plan without them
          </button>
        )}
      </div>
    </form>
  );
}

const emptyString = '""';
