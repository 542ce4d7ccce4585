// Builds the engine for the browser, as small as Go's own flags and a better layout of its data can make it.
import { readFileSync, writeFileSync } from "node:fs";
import { run, wasmTarget } from "./commands.ts";

/**
 * The packages whose small functions a plan calls most. Only these are compiled with inlining, since each inlined call
 * adds to the tables of source positions, which compress badly.
 */
const inlined = [
  ...["runtime", "internal/...", "sync/...", "math/...", "unicode/utf8", "strings", "bytes", "encoding/binary"],
  ...["crypto/internal/fips140/sha256", "crypto/internal/fips140deps/..."],
  "golang.org/x/text/unicode/norm",
  ...["", "/set", "/ctystrings"].map((path) => `github.com/zclconf/go-cty/cty${path}`),
  ...["values", "marks"].map((name) => `github.com/planlens/planlens/engine/internal/base/${name}`),
];

/** Go otherwise adds code to each `make` and `append` that tries the stack first. The notes of Go 1.25 name this flag. */
const slicesOnHeap = "-d=variablemakehash=qn";

export function buildWasm(path: string): void {
  const flags = [`all=-l ${slicesOnHeap}`, ...inlined.map((pattern) => `${pattern}=${slicesOnHeap}`)];
  const compiling = flags.map((flag) => `-gcflags=${flag}`);
  run("go", ["build", "-trimpath", "-ldflags=-s -w", ...compiling, "-o", path, "./wasm"], wasmTarget);
  writeFileSync(path, joinSegments(readFileSync(path)));
}

// These are numbers of WebAssembly's binary format.
const headerLength = 8;
const dataSection = 11;
const activeSegment = 0;
const i32Const = 0x41;
const end = 0x0b;

/** Writes a number that is not negative as LEB128 in five bytes, which reads the same signed and unsigned. */
function encode(value: number): number[] {
  return [0, 7, 14, 21].map((shift) => ((value >> shift) & 0x7f) | 0x80).concat(value >> 28);
}

class Reader {
  constructor(
    private readonly bytes: Uint8Array,
    public position = 0,
  ) {}

  take(length: number): Uint8Array {
    this.position += length;
    return this.bytes.subarray(this.position - length, this.position);
  }

  /** Reads LEB128. */
  number(): number {
    let value = 0;
    for (let shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
      [byte = 0] = this.take(1);
      value += (byte & 0x7f) * 2 ** shift;
    }
    return value;
  }

  expect(value: number): void {
    if (this.number() !== value) throw new Error("Go has written a kind of data segment that the build does not know.");
  }
}

/**
 * Go leaves out each run of zeros in its data, and so cuts it into 100,000 segments. Their addresses do not compress,
 * whereas the zeros do. This gives the same memory from one segment.
 */
function joinSegments(module: Uint8Array): Uint8Array {
  const reader = new Reader(module, headerLength);
  while (reader.position < module.length) {
    const before = module.subarray(0, reader.position);
    const [id, content] = [reader.number(), reader.take(reader.number())];
    if (id !== dataSection) continue;
    const memory = memoryOf(new Reader(content));
    const head = [1, activeSegment, i32Const, 0, end, ...encode(memory.length)];
    const section = Uint8Array.from([dataSection, ...encode(head.length + memory.length), ...head]);
    return Buffer.concat([before, section, memory, module.subarray(reader.position)]);
  }
  throw new Error("The wasm has no data section.");
}

function memoryOf(section: Reader): Uint8Array {
  const segments = Array.from({ length: section.number() }, () => {
    section.expect(activeSegment);
    section.expect(i32Const);
    const address = section.number();
    section.expect(end);
    return { address, bytes: section.take(section.number()) };
  });
  const memory = new Uint8Array(
    segments.reduce((size, { address, bytes }) => Math.max(size, address + bytes.length), 0),
  );
  for (const { address, bytes } of segments) memory.set(bytes, address);
  return memory;
}
