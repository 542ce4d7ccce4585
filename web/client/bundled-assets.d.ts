// The build writes this module, with a static URL for each file, which is how a user's bundler finds them.
declare module "bundled-assets" {
  export function locate(name: string): URL;
}
