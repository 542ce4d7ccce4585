import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { sentenceOf } from "../../view/diagnostics.tsx";
import { ask } from "../engine.ts";
import { lastGood } from "../planner.ts";

interface Exchange {
  module: string;
  expression: string;
  answer: string;
  isError: boolean;
}

async function evaluate(module: string, expression: string): Promise<Exchange> {
  try {
    const { text, diagnostics = [] } = await ask("console", { module, expression });
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    const answer = errors.map((error) => `Error: ${sentenceOf(error)}`).join("\n") || text;
    return { module, expression, answer, isError: errors.length > 0 };
  } catch (error) {
    return { module, expression, answer: `Error: ${(error as Error).message}.`, isError: true };
  }
}

export function Console() {
  const modules = lastGood.value?.modules ?? [];
  const [chosen, setChosen] = useState("");
  const module = modules.includes(chosen) ? chosen : "";
  const [exchanges, setExchanges] = useState<Exchange[]>([]);
  const [draft, setDraft] = useState("");
  const [stepsBack, setStepsBack] = useState(0);
  const log = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (exchanges.length > 0) log.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, [exchanges]);

  async function submit(event: Event) {
    event.preventDefault();
    if (draft.trim() === "") return;
    setDraft("");
    setStepsBack(0);
    const exchange = await evaluate(module, draft);
    setExchanges((earlier) => [...earlier, exchange]);
  }
  function recall(event: KeyboardEvent) {
    const steps = stepsBack + ({ ArrowUp: 1, ArrowDown: -1 }[event.key] ?? Number.NaN);
    if (!(steps >= 0 && steps <= exchanges.length)) return;
    event.preventDefault();
    setStepsBack(steps);
    setDraft(exchanges[exchanges.length - steps]?.expression ?? "");
  }

  return (
    <div class="console">
      <div class="log code" role="log" aria-label="Console results" tabIndex={exchanges.length > 0 ? 0 : -1} ref={log}>
        {exchanges.map((exchange) => (
          <div>
            <p class="quiet">{`${exchange.module}> ${exchange.expression}`}</p>
            <p class={exchange.isError ? "failed" : undefined}>{exchange.answer}</p>
          </div>
        ))}
      </div>
      <form onSubmit={submit}>
        <input
          class="field code"
          aria-label="Console"
          placeholder="Console: evaluate an expression"
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={draft}
          onInput={(event) => setDraft(event.currentTarget.value)}
          onKeyDown={recall}
        />
        {modules.length > 1 && (
          <select
            class="field"
            aria-label="Module to evaluate in"
            value={module}
            onChange={(event) => setChosen(event.currentTarget.value)}
          >
            {modules.map((address) => (
              <option value={address}>{address || "Root module"}</option>
            ))}
          </select>
        )}
        {exchanges.length > 0 && (
          <button type="button" class="button plain" onClick={() => setExchanges([])}>
            Clear
          </button>
        )}
      </form>
    </div>
  );
}
