// All the embeds of a page take turns on one worker. A call can only be stopped and made again from its start.
import type { Connection } from "../client/connection.ts";

const leastSeconds = 3;
const mostSeconds = 30;
/** How long a call may keep others waiting, by how many turns it has used up. */
const secondsByRound = [leastSeconds, 10, mostSeconds];

interface Job {
  connection: Connection;
  signal: AbortSignal;
  work(): Promise<void>;
  fail(error: unknown): void;
  round: number;
}

const waiting = new Set<Job>();
let isWorking = false;

/** Once the signal is aborted, the work is dropped. */
export function takeTurn<T>(connection: Connection, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  return new Promise((resolve, fail) => {
    waiting.add({ connection, signal, work: () => work().then(resolve), fail, round: 0 });
    if (!isWorking) void workThrough();
  });
}

/** Of the jobs that have used up the fewest turns, the one that has waited longest. */
function next(): Job | undefined {
  for (const job of waiting) {
    if (!job.signal.aborted) continue;
    waiting.delete(job);
    job.fail(job.signal.reason);
  }
  return [...waiting].sort((a, b) => a.round - b.round)[0];
}

async function workThrough(): Promise<void> {
  isWorking = true;
  for (let job = next(); job; job = next()) {
    waiting.delete(job);
    await run(job).catch(job.fail);
  }
  isWorking = false;
}

async function run(job: Job): Promise<void> {
  const allowed = secondsByRound[job.round] ?? mostSeconds;
  let seconds = 0;
  let isStopped = false;
  const clock = setInterval(() => {
    seconds++;
    const rival = next();
    const givesWay = rival !== undefined && seconds >= (rival.round < job.round ? leastSeconds : allowed);
    isStopped = job.signal.aborted || seconds >= mostSeconds || givesWay;
    if (isStopped) job.connection.cancel();
  }, 1000);
  try {
    await job.work();
  } catch (error) {
    if (!isStopped) throw error;
    if (seconds >= mostSeconds) throw new Error(`It was stopped after ${mostSeconds} seconds.`);
    waiting.add({ ...job, round: job.round + Number(seconds >= allowed) });
  } finally {
    clearInterval(clock);
  }
}
