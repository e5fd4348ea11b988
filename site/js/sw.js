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
const PAGES = ["index.html", "firstfault.html"];
const SITE_TOML = "site.toml";
/** How long a bad connection may hold up a file that is in the cache. */
const PATIENCE_MS = 4000;

/**
 * Some hosts, such as S3, answer 403 for a missing file. One that refuses the page too is refusing the visitor.
 * @param {Response} response
 */
async function isMissing({ status }) {
  if (status === 403) return (await fetch("index.html", { cache: "no-cache" })).ok;
  return status === 404 || status === 410;
}

/**
 * The kept pages must stay with their assets, but site.toml is changed or deleted without a build.
 * Its absence is kept too, as the answer to give when the connection is bad.
 * @param {Cache} cache
 */
async function refreshSiteToml(cache) {
  const response = await fetch(SITE_TOML, { cache: "no-cache" });
  if (response.ok) await cache.put(SITE_TOML, response.clone());
  else if (await isMissing(response)) await cache.put(SITE_TOML, new Response(null, { status: response.status }));
  else throw new Error(`${SITE_TOML}: HTTP ${response.status}`);
  return response;
}

async function install() {
  const cache = await caches.open(CACHE);
  await cache.addAll([...BUILD.assets, ...PAGES.map((name) => new Request(name, { cache: "no-cache" }))]);
  await refreshSiteToml(cache);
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
  const fresh = name === SITE_TOML ? refreshSiteToml(cache) : fetch(name, { cache: "no-cache" });
  if (!kept) return direct(await fresh);
  /** @type {Promise<null>} */
  const tooSlow = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, null));
  const response = await Promise.race([fresh.catch(() => null), tooSlow]);
  return direct(response && (response.ok || name === SITE_TOML) ? response : kept);
}

/** @param {string} name */
async function cacheFirst(name) {
  return (await caches.match(name, { cacheName: CACHE })) ?? fetch(name);
}

/** @param {FetchEvent} event */
function serve(event) {
  const { origin, pathname } = new URL(event.request.url);
  if (event.request.method !== "GET" || !(origin + pathname).startsWith(scope)) return;
  const name = (origin + pathname).slice(scope.length) || "index.html";
  if (PAGES.includes(name) || name === SITE_TOML) event.respondWith(networkFirst(name));
  else if (BUILD.assets.includes(name)) event.respondWith(cacheFirst(name));
}

/** @param {FetchEvent} event */
function addLastSlash(event) {
  const { origin, pathname, search } = new URL(event.request.url);
  if (origin + pathname === scope) event.respondWith(Response.redirect(`${scope}/${search}`));
}

// Where the server allows it, boot.js also registers this script for the site's address without its last slash.
if (scope.endsWith("/")) {
  worker.addEventListener("install", (event) => event.waitUntil(install()));
  worker.addEventListener("activate", (event) => event.waitUntil(activate()));
  worker.addEventListener("fetch", serve);
} else {
  worker.addEventListener("fetch", addLastSlash);
}
