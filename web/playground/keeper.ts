// Keeps one project in step with the browser's store, and through it with the other tabs.
import { signal } from "@preact/signals";
import { isSame } from "../project/bytes.ts";
import { privacyOf } from "../project/privacy.ts";
import { freePath, type Project, titleOf } from "../project/project.ts";
import {
  changesBetween,
  contentAt,
  holdWork,
  pathOfKey,
  type Records,
  recordsOf,
  withChangesOfOtherTab,
} from "../project/records.ts";
import { withContent } from "../project/undo.ts";
import { notice } from "./notices.ts";
import { sniff } from "./sniffing.ts";
import { erase, read, type Saved, write } from "./storage.ts";
import { project } from "./store.ts";

/** Says that records of a project were written, or without them that it is stored no more. */
export type News = { id: string; saved?: Saved; keys?: string[] };

/** The content that came from another tab. */
export const fromOtherTabs = new WeakSet<Uint8Array>();

const retryDelay = 3000;

export class Keeper {
  /** As it was last seen, which outlasts its being open. */
  project: Project;
  /** Why the latest write failed. */
  readonly failure = signal<string>();
  /** What the store holds once the writes that are under way have ended. */
  #stored: Records;
  #announce: (news: News) => void;
  /** How many writes have started, and which of them last had each record. */
  #started = 0;
  #lastWrite = new Map<string, number>();
  #underWay = 0;
  #failures = 0;
  #isSniffing = false;
  #isErased = false;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(kept: Project, stored: Records, announce: (news: News) => void) {
    this.project = kept;
    this.#stored = stored;
    this.#announce = announce;
    // Reading a record may fill in defaults, which is no change of the user's.
    this.#accept([...stored.keys()]);
  }

  /** Whether closing the page now could lose something that is meant to be stored. */
  get isBehind(): boolean {
    return this.#underWay > 0 || this.#isSniffing || this.failure.peek() !== undefined;
  }

  /** Starts to write at once, and waits for no earlier write, since the page may be closed in the next moment. */
  save(latest = this.project): void {
    this.project = latest;
    // After a failure, all that is unstored would be copied again with every key.
    if (this.#retry) return;
    this.#sniffUnknown();
    const records = recordsOf(latest, this.#stored);
    const changes = changesBetween(this.#stored, records);
    if (changes.size === 0 && !this.failure.peek()) return;
    if (holdWork(records)) {
      void this.#write(records, this.#isErased || this.#stored.size === 0 ? undefined : changes);
      return;
    }
    if (this.#stored.size > 0) void this.#erase().then(() => this.#announce({ id: latest.id }));
    this.#stored = new Map();
    this.failure.value = undefined;
  }

  /** Another tab has removed the project. It is stored again, whole, only if the user goes on with it. */
  noteErased(): void {
    this.#isErased = true;
  }

  /** The user has removed the project here. */
  stop(): void {
    clearTimeout(this.#retry);
    this.save = () => {};
  }

  /** Takes in the records that another tab wrote, but for those that this tab has changed meanwhile. */
  async follow(keys: string[]): Promise<void> {
    const started = this.#started;
    const theirs = await read(this.project.id, keys);
    const isOwn = (path: string) => this.project.files.get(path) !== contentAt(this.#stored, `file ${path}`)?.bytes;
    for (const key of keys) {
      const [, path] = /^(?:file|withheld) (.*)/s.exec(key) ?? [];
      const isOverwritten = (this.#lastWrite.get(key) ?? 0) > started;
      if (isOverwritten || (path !== undefined && isOwn(path))) theirs.delete(key);
    }
    this.#isErased = false;
    this.#stored = new Map(this.#stored);
    for (const key of [...theirs.keys()].filter(pathOfKey)) {
      const content = contentAt(theirs, key);
      if (content) fromOtherTabs.add(content.bytes);
      this.#note(key, content);
    }
    this.project = withChangesOfOtherTab(this.project, theirs);
    this.#accept([...theirs.keys()]);
    this.#show(this.project);
  }

  /** Takes records other than files to be stored as this tab would write them. */
  #accept(keys: string[]): void {
    const records = recordsOf(this.project, this.#stored);
    for (const key of keys) if (!pathOfKey(key)) this.#note(key, records.get(key));
  }

  #note(key: string, value: unknown): void {
    if (value === undefined) this.#stored.delete(key);
    else this.#stored.set(key, value);
  }

  #show(next: Project): void {
    if (project.value.id === next.id) project.value = next;
    else this.save(next);
  }

  /** Without changes, it writes every record. */
  async #write(records: Records, changes?: Records): Promise<void> {
    const before = this.#stored;
    const saved = { id: this.project.id, name: titleOf(this.project), savedAt: Date.now() };
    const written = changes ?? records;
    this.#started++;
    for (const key of written.keys()) this.#lastWrite.set(key, this.#started);
    this.#stored = records;
    this.#isErased = false;
    this.#underWay++;
    try {
      const files = [...(changes?.keys() ?? [])].filter(pathOfKey);
      const overwritten = await write(saved, written, ["about", ...files]);
      // An earlier write has failed, and the next attempt makes up for both.
      if (this.#retry) return;
      this.failure.value = undefined;
      this.#failures = 0;
      if (changes && !overwritten.get("about")) {
        // It was removed, and no word of that has come. These changes alone would pass for the whole project.
        this.#stored = new Map();
        return this.save();
      }
      this.#announce({ id: saved.id, saved, keys: [...written.keys()] });
      for (const key of files) this.#rescue(key, overwritten, before, records);
    } catch (error) {
      this.#fail(error as Error, changes && [...changes.keys()], before);
    } finally {
      this.#underWay--;
    }
  }

  #fail(error: Error, keys: string[] | undefined, before: Records): void {
    if (keys && this.#stored.size > 0) for (const key of keys) this.#note(key, before.get(key));
    else {
      // A later write that has room must not pass for the whole project.
      this.#stored = new Map();
      void this.#erase();
    }
    this.failure.value = error.name === "QuotaExceededError" ? "It has no room left." : error.message;
    this.#retry ??= setTimeout(
      () => {
        this.#retry = undefined;
        this.save();
      },
      retryDelay * 2 ** Math.min(this.#failures++, 4),
    );
  }

  #erase(): Promise<void> {
    // A store that refuses this has refused the writes too, and that is reported.
    return erase(this.project.id).catch(() => {});
  }

  /** Keeps the text that another tab had written to a file, if this tab wrote over it unseen. */
  #rescue(key: string, overwritten: Records, ...own: Records[]): void {
    const [path = "", theirs] = [pathOfKey(key), contentAt(overwritten, key)];
    if (!theirs || own.some((records) => isSame(theirs.bytes, contentAt(records, key)?.bytes))) return;
    const copy = freePath(this.project, `${path}.other-tab`);
    this.#show(withContent(this.project, copy, theirs));
    notice.value = { text: `${path} was edited in another tab at the same time. That tab's text is in ${copy}.` };
  }

  #sniffUnknown(): void {
    if (this.#isSniffing || this.project.keepsPrivate) return;
    const unknown = new Map([...this.project.files].filter(([path, bytes]) => !privacyOf(path, bytes)));
    if (unknown.size === 0) return;
    this.#isSniffing = true;
    // The engine may have been cancelled, or be out of reach.
    const pause = () => new Promise((resolve) => setTimeout(resolve, retryDelay));
    void sniff(unknown)
      .catch(pause)
      .then(() => {
        this.#isSniffing = false;
        this.save();
      });
  }
}
