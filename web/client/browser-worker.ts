import { answer } from "./host.ts";
import type { Request } from "./messages.ts";

addEventListener("message", (event: MessageEvent<Request>) => {
  void answer(event.data, (reply, transfer) => postMessage(reply, { transfer }));
});
