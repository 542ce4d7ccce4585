// Caches the whole site, always in the same order, so that the host learns nothing from which shards are used.

/** The build fills these in. */
declare const SITE: { version: string; files: string[] };

// TypeScript's libraries for a page and for a worker cannot be loaded together.
interface Extendable extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare const self: {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: "install" | "activate" | "fetch", listener: (event: Extendable) => void): void;
};

// Several sites may share an origin.
const { scope } = self.registration;
const cachePrefix = `planlens ${scope} `;
const cacheName = cachePrefix + SITE.version;

async function install(): Promise<void> {
  const cache = await caches.open(cacheName);
  for (const file of SITE.files) await cache.add(new Request(file, { cache: "no-cache" }));
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  const stale = (await caches.keys()).filter((name) => name.startsWith(cachePrefix) && name !== cacheName);
  await Promise.all(stale.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function respond(request: Request): Promise<Response> {
  const url = request.url.replace(/[?#].*/, "");
  const cached = await caches.match(url === `${scope}index.html` ? scope : url, { cacheName, ignoreVary: true });
  return cached ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));

export {};
