import { effect } from "@preact/signals";
import { render } from "preact";
import { keepFocusWithin } from "../view/focus.ts";
import { preload } from "./engine.ts";
import { prepareForOffline } from "./offline.ts";
import { App } from "./panes/app.tsx";
import { startPersistence } from "./persistence.ts";
import { latest, startPlanner } from "./planner.ts";
import { startReviewer } from "./reviewing.ts";
import { startSearchingRoots } from "./roots.ts";
import { followServedFolder, isServed } from "./served.ts";
import { startSniffing } from "./sniffing.ts";
import "./styles/index.css";

preload();
await startPersistence();
if (isServed) await followServedFolder();
startPlanner();
startReviewer();
startSearchingRoots();
startSniffing();
render(<App />, document.body);
keepFocusWithin(document.body);

// The first plan has the network to itself.
const stopWaiting = effect(() => {
  if (!latest.value) return;
  stopWaiting();
  if (!isServed) void prepareForOffline();
});
