import assert from "node:assert/strict";

import { example, scenario } from "./support/harness.js";
import { Server } from "./support/server.js";
import { ShareDialog } from "./support/share-dialog.js";

/**
 * Tries each way to reach `url` that both a page and a worker have, and counts what the policy refuses.
 * @param {string} url
 * @returns {Promise<number>}
 */
function tryToReach(url) {
  return new Promise((resolve) => {
    const attempts = [
      () => fetch(url, { mode: "no-cors" }),
      () => import(url),
      () => new EventSource(url),
      () => new WebSocket(url.replace("http", "ws")),
    ];
    let refused = 0;
    self.addEventListener("securitypolicyviolation", () => ++refused === attempts.length && resolve(refused));
    setTimeout(() => resolve(refused), 5000);
    for (const attempt of attempts) Promise.resolve().then(/** @type {() => unknown} */ (attempt)).catch(() => {});
  });
}

scenario("neither the page nor its worker can reach another origin", async ({ open, server }) => {
  const other = await Server.start();
  try {
    const app = await open();
    await app.diagnose(example("valgrind"));
    const [worker, ...more] = app.page.workers();
    assert.deepEqual([worker.url().split(":")[0], more], ["blob", []]);
    assert.equal(await app.page.evaluate(tryToReach, other.url), 4);
    assert.equal(await worker.evaluate(tryToReach, other.url), 4);
    await app.page.evaluate(
      (src) => new Promise((onerror) => Object.assign(new Image(), { onerror, src })),
      other.url,
    );
    assert.deepEqual(other.requests, []);

    // Without the policy the same request arrives, so the silence above is the policy's doing.
    const unbound = await open({ url: server.url, bypassCSP: true });
    await unbound.page.evaluate((url) => fetch(url, { mode: "no-cors" }).then(() => {}), other.url);
    assert.equal(other.requests.length, 1);
  } finally {
    other.stop();
  }
});

scenario("diagnosing and sharing make no request and keep nothing", async ({ open, server }) => {
  const app = await open();
  await app.page.waitForLoadState("networkidle");
  const requests = server.requests.length;
  await app.diagnose(example("valgrind"));
  await (await ShareDialog.open(app)).download("JSON report");
  assert.deepEqual(server.requests.slice(requests), []);
  assert.deepEqual(await app.page.context().storageState({ indexedDB: true }), { cookies: [], origins: [] });
  const traces = await app.page.evaluate(() => [location.href, sessionStorage.length, history.state]);
  assert.match(traces.pop(), /^verdict \d+$/);
  assert.deepEqual(traces, [server.url, 0]);
});

scenario("opening a link tells the server nothing of it", async ({ open, server }) => {
  const sender = await open();
  await sender.diagnose(example("valgrind"));
  const link = await (await ShareDialog.open(sender)).link();
  const usual = new Set(server.requests);
  await (await open({ url: link })).faultClass();
  assert.deepEqual(new Set(server.requests), usual);
});
