import { batch, computed, signal } from "@preact/signals";
import { EngineStopped, type Files } from "../client/connection.ts";
import type { Diagnostic } from "../client/model.ts";
import type { Planned } from "../project/whole.ts";
import { type PlanSource, sourceOfWhole } from "../view/source.ts";
import { mirrorIn } from "./caller.ts";
import { type Example, exampleOf, filesWith, planExample } from "./example.ts";
import { type Inputs, InvalidEmbed, inputsOf } from "./inputs.ts";
import type { Places } from "./places.ts";
import { fetchPrepared, type Prepared, preparedName } from "./prepared.ts";
import { engineFor, fetcherFor, forgetFailures } from "./shared-engine.ts";
import { fetchSources, type Sources, type Survey, surveyOf } from "./sources.ts";

interface Answer {
  diagnostics: Diagnostic[];
  isGood: boolean;
  /** Whether the fault may lie with the network or the worker. */
  canRetry: boolean;
  of?: Example;
}

/** A plan that comes within this many milliseconds replaces the last without a flicker. */
const unnoticed = 200;

const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** One embed's files and plan. */
export class Model {
  /** As the page gives it. */
  readonly #original = signal<Example>();
  readonly edits = signal<Files>(new Map());
  readonly example = computed(() => {
    const original = this.#original.value;
    if (!original) return undefined;
    const files = new Map([...original.project.files, ...this.edits.value]);
    return { ...original, project: { ...original.project, files } };
  });
  readonly latest = signal<Answer>();
  readonly lastGood = signal<PlanSource>();
  /** Whether the latest answer is about other files or attributes, and the next is slow to come. */
  readonly isOutdated = signal(false);

  #host: HTMLElement;
  #places: () => Places;
  #inputs: Inputs | undefined;
  /** What follows from the element's files. */
  #found: { sources?: Sources; survey?: Survey } = {};
  /** What follows from its options too. */
  #derived: { example?: Example; prepared?: Promise<Prepared | undefined> } = {};
  #attempt = new AbortController();
  #outdating: ReturnType<typeof setTimeout> | undefined;

  constructor(host: HTMLElement, places: () => Places) {
    this.#host = host;
    this.#places = places;
  }

  /** Reads the element again. Edits are kept unless its files have changed. */
  follow(): void {
    const [earlier, inputs] = [this.#inputs, inputsOf(this.#host)];
    if (isSame(earlier, inputs) && !this.#attempt.signal.aborted) return;
    this.#inputs = inputs;
    if (!isSame(earlier, inputs)) this.#derived = {};
    if (!isSame(earlier?.files, inputs.files)) {
      this.#found = {};
      batch(() => {
        this.edits.value = new Map();
        this.#original.value = this.latest.value = this.lastGood.value = undefined;
      });
    }
    void this.#plan();
  }

  pause(): void {
    this.#attempt.abort();
  }

  write(path: string, bytes: Uint8Array): void {
    const project = this.example.value?.project;
    if (!project) return;
    const files = filesWith(project, new Map([[path, bytes]]));
    const changed = [...files].filter(([other, content]) => content !== project.files.get(other));
    this.edits.value = new Map([...this.edits.value, ...changed]);
    void this.#plan();
  }

  reset(): void {
    this.edits.value = new Map();
    void this.#plan();
  }

  retry(): void {
    forgetFailures();
    this.#derived.prepared = this.latest.value = undefined;
    void this.#plan();
  }

  async #plan(): Promise<void> {
    this.#attempt.abort();
    this.#attempt = new AbortController();
    const { signal } = this.#attempt;
    // Further keys do not start the wait again.
    this.#outdating ??= setTimeout(() => {
      this.isOutdated.value = true;
    }, unnoticed);
    try {
      if (this.#inputs) await this.#answer(this.#inputs, signal);
    } catch (error) {
      if (signal.aborted) return;
      if (!this.#derived.example) this.#original.value = undefined;
      const other = { severity: "error", summary: "No plan", detail: (error as Error).message };
      const diagnostics = [error instanceof EngineStopped ? error.diagnostic : other];
      this.#show({ diagnostics }, !(error instanceof InvalidEmbed));
    }
  }

  async #answer(inputs: Inputs, signal: AbortSignal): Promise<void> {
    const [found, derived, places] = [this.#found, this.#derived, this.#places()];
    const fetcher = fetcherFor(places.mirror);
    const engine = engineFor(fetcher, signal);
    found.sources ??= await fetchSources(inputs.files, { url: document.baseURI, fetch });
    signal.throwIfAborted();
    const { sources } = found;
    const prepared = () => {
      const name = preparedName(inputs, sources);
      derived.prepared ??= name ? fetchPrepared(new URL(name, places.prepared), mirrorIn(places.mirror)) : undefined;
      return derived.prepared;
    };
    // Code blocks alone can be edited before anything has arrived.
    found.survey ??= (inputs.files.src && (await prepared())?.survey) || (await surveyOf(sources, engine));
    signal.throwIfAborted();
    derived.example ??= exampleOf(inputs, sources, found.survey);
    this.#original.value = derived.example;

    const of = this.example.value ?? derived.example;
    const ready = this.edits.value.size === 0 ? await prepared() : undefined;
    signal.throwIfAborted();
    const planned = ready ?? (await planExample(engine, of));
    signal.throwIfAborted();
    this.#show(planned, !ready && fetcher.hasFailed && planned.diagnostics.length > 0, of);
  }

  #show({ whole, diagnostics }: Planned, canRetry: boolean, of?: Example): void {
    clearTimeout(this.#outdating);
    this.#outdating = undefined;
    batch(() => {
      this.isOutdated.value = false;
      this.latest.value = { diagnostics, isGood: whole !== undefined, canRetry, of };
      if (whole) this.lastGood.value = sourceOfWhole(whole);
    });
    this.#host.dispatchEvent(
      new CustomEvent(whole ? "plan" : "error", { detail: { view: whole?.overview, diagnostics } }),
    );
  }
}
