// The service worker: keeps one whole build, for use with no network.
//
// A build's assets live in a folder named after their content, and each index.html names its own folder, so
// two builds cannot mix. No Content-Security-Policy binds this script, so it is never given log data: it
// takes no messages, and fetches only the fixed names below.
/* global BUILD */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
// Several groups may host on one origin.
const CACHE_PREFIX = `firstfault ${scope} `;
const CACHE = CACHE_PREFIX + BUILD.folder;
/** Files whose names stay the same from one deployment to the next. */
const ENTRIES = ["index.html", "firstfault.html", "site.toml"];
/** How long a bad connection may hold up a file that is in the cache. */
const PATIENCE_MS = 4000;

async function install() {
  const cache = await caches.open(CACHE);
  await cache.addAll([...BUILD.assets, ...ENTRIES.map((name) => new Request(name, { cache: "no-cache" }))]);
  const page = await (await cache.match("index.html"))?.text();
  if (!page?.includes(BUILD.folder)) {
    await caches.delete(CACHE);
    throw new Error("the site is halfway through a deployment");
  }
  await worker.skipWaiting();
}

async function activate() {
  const stale = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
  await Promise.all(stale.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/**
 * A copy that may answer a navigation, which a redirected response may not.
 * @param {Response} response
 */
const direct = (response) => new Response(response.body, response);

/** @param {string} name */
async function networkFirst(name) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(name);
  const fresh = fetch(name, { cache: "no-cache" }).then(async (response) => {
    // The kept pages must stay with their assets, but site.toml changes without a build.
    if (response.ok && name === "site.toml") await cache.put(name, response.clone());
    return response;
  });
  if (!kept) return direct(await fresh);
  /** @type {Promise<null>} */
  const tooSlow = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, null));
  const response = await Promise.race([fresh.catch(() => null), tooSlow]);
  return direct(response?.ok ? response : kept);
}

/** @param {string} name */
async function cacheFirst(name) {
  return (await caches.match(name, { cacheName: CACHE })) ?? fetch(name);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (event.request.method !== "GET" || !(origin + pathname).startsWith(scope)) return;
  const name = (origin + pathname).slice(scope.length) || "index.html";
  if (ENTRIES.includes(name)) event.respondWith(networkFirst(name));
  else if (BUILD.assets.includes(name)) event.respondWith(cacheFirst(name));
});
