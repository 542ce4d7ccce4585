import { signal } from "@preact/signals";
import { notice } from "./notices.ts";

export const isReadyOffline = signal(false);

/** Browsers give a service worker only to HTTPS and loopback pages. Elsewhere the page needs its host. */
export async function prepareForOffline(): Promise<void> {
  if (!("serviceWorker" in navigator)) return;
  const workers = navigator.serviceWorker;
  if (workers.controller) {
    workers.addEventListener("controllerchange", () => {
      notice.value = { text: "A new version is ready.", action: { label: "Reload", run: () => location.reload() } };
    });
  }
  workers.register("service-worker.js").catch((error) => console.warn("This page will not work offline:", error));
  await workers.ready;
  isReadyOffline.value = true;
}
