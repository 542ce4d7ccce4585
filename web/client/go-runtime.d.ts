// The build resolves this name to wasm_exec.js of the toolchain that compiles the engine.
declare module "go-runtime";

declare class Go {
  env: Record<string, string>;
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}
