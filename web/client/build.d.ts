// What the build fills in.

/** The size of planlens.wasm. */
declare const ENGINE_BYTES: number;

/** Changes with the package's version, the wasm and the packs. */
declare const ENGINE_VERSION: string;

/** The browser's worker in engine/. Its name changes with its content, so that no cache pairs an old one with a new wasm. */
declare const WORKER_NAME: string;
