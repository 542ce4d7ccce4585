import { parentPort } from "node:worker_threads";
import { answer } from "./host.ts";
import type { Request } from "./messages.ts";

parentPort?.on("message", (request: Request) => {
  void answer(request, (reply, transfer) => parentPort?.postMessage(reply, transfer));
});
