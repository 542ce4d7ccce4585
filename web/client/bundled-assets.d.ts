// The build writes this module, with a static URL for each file, which is how a user's bundler finds them.
declare module "bundled-assets" {
  export function locate(name: string): URL;
}

// This one has the wasm's URL alone. The other is large, as a bundler may inline pack shards in it.
declare module "bundled-engine" {
  export const engineUrl: URL;
}
