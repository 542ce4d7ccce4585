// Times whole processes.
import { spawn, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

export type Command = [program: string, ...args: string[]];

export function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)] ?? Number.NaN;
}

/** Gives the milliseconds that a command takes, and throws if it fails. */
export function timeOnce([program, ...args]: Command, cwd: string): number {
  const start = performance.now();
  const { status, stderr, error } = spawnSync(program, args, { cwd, stdio: ["ignore", "ignore", "pipe"] });
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed in ${cwd}: ${error?.message ?? stderr}`);
  return performance.now() - start;
}

/** The median of 21 runs, or of as many as start within five seconds. */
export function time(command: Command, cwd: string): number {
  const samples: number[] = [];
  for (const end = performance.now() + 5000; samples.length < 21 && performance.now() < end; ) {
    samples.push(timeOnce(command, cwd));
  }
  return median(samples);
}

/** The most megabytes that a command has resident. Node is not told of a child's, so this asks Linux as it runs. */
export async function peakMemory([program, ...args]: Command, cwd: string): Promise<number> {
  if (process.platform !== "linux") return Number.NaN;
  const child = spawn(program, args, { cwd, stdio: "ignore" });
  let kibibytes = 0;
  while (child.exitCode === null && child.signalCode === null) {
    const status = readFileSync(`/proc/${child.pid}/status`, "utf8");
    kibibytes = Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? kibibytes);
    await sleep(1);
  }
  return (kibibytes * 1024) / 1e6;
}
