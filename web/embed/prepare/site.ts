// A built site on disk, read as a browser would read it from its host.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Fetch } from "../../client/mirror.ts";

/** Stands for the site's own origin if that is not given. Nothing is fetched from it. */
const someOrigin = "https://site.invalid";

export class Site {
  readonly folder: string;
  /** The site's files, with forward slashes. */
  readonly paths: string[];
  #url: URL;

  /** The base is the path or the URL at which the folder is served. */
  constructor(folder: string, base: string) {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`There is no folder ${folder}.`);
    this.folder = folder;
    this.#url = new URL(base.replace(/\/?$/, "/"), someOrigin);
    this.paths = readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((path) => statSync(join(folder, path), { throwIfNoEntry: false })?.isFile())
      .map((path) => path.replaceAll("\\", "/"))
      .sort();
  }

  read(path: string): Buffer {
    return readFileSync(join(this.folder, path));
  }

  urlOf(path: string): URL {
    return new URL(path.split("/").map(encodeURIComponent).join("/"), this.#url);
  }

  /** Gives nothing for a URL outside the site. */
  fileAt({ origin, pathname }: URL): URL | undefined {
    if (origin !== this.#url.origin || !pathname.startsWith(this.#url.pathname)) return undefined;
    return new URL(`./${pathname.slice(this.#url.pathname.length)}`, pathToFileURL(join(this.folder, "/")));
  }

  fetch: Fetch = async (url) => {
    const file = this.fileAt(url);
    if (!file && url.origin !== someOrigin) return fetch(url, { signal: AbortSignal.timeout(60_000) });
    const content = file && (await readFile(file).catch(() => undefined));
    return new Response(content, { status: content ? 200 : 404 });
  };

  /** Words a message for the site's author. */
  explain(message: string): string {
    const isMissing = message.includes(someOrigin) && message.includes("(404)");
    const hint = isMissing ? ` The site is taken to be served at ${this.#url.pathname}; --base says otherwise.` : "";
    return message.replaceAll(someOrigin, "") + hint;
  }
}
