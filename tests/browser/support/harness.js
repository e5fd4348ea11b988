// `scenario(name, async ({ open }) => …)` is a test with its own server, browser profile and scratch folder.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

import { App } from "./app.js";
import { Server } from "./server.js";

const PATIENCE_MS = 30_000;
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());

/**
 * @typedef {import("playwright-core").BrowserContextOptions & { url?: string }} OpenOptions
 * @typedef {object} World
 * @property {Server} server
 * @property {(options?: OpenOptions) => Promise<App>} open loads the page in a new profile
 * @property {(name: string, content: string | Buffer) => string} file writes a scratch file and gives its path
 * @property {string} scratch the scratch folder
 */

/**
 * @param {string} name
 * @param {(world: World) => Promise<void>} body
 */
export function scenario(name, body) {
  test(name, { timeout: 10 * PATIENCE_MS }, async (t) => {
    const server = await Server.start();
    const scratch = mkdtempSync(join(tmpdir(), "firstfault-"));
    /** @type {string[]} */
    const errors = [];
    t.after(() => {
      server.stop();
      rmSync(scratch, { recursive: true });
    });
    await body({
      server,
      scratch,
      file(name, content) {
        writeFileSync(join(scratch, name), content);
        return join(scratch, name);
      },
      async open({ url = server.url, ...options } = {}) {
        const context = await browser.newContext({
          viewport: { width: 1440, height: 900 },
          permissions: ["clipboard-read", "clipboard-write"],
          serviceWorkers: "block",
          ...options,
        });
        t.after(() => context.close());
        context.setDefaultTimeout(PATIENCE_MS);
        const app = new App(await context.newPage());
        app.page.on("pageerror", (error) => errors.push(error.message));
        await app.page.goto(url);
        await app.ready();
        return app;
      },
    });
    assert.deepEqual(errors, [], "the page threw");
  });
}

/**
 * Retries `check` until it stops throwing.
 * @param {() => Promise<unknown>} check
 */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(50)) {
    if (await check().then(() => true, () => false)) return;
  }
  await check();
}

/**
 * Waits until an element's visible text matches.
 * @param {import("playwright-core").Locator} locator
 * @param {RegExp} pattern
 */
export const shows = (locator, pattern) => eventually(async () => assert.match(await locator.innerText(), pattern));

/**
 * The text of one of the start page's examples.
 * @param {string} name
 */
export const example = (name) => readFileSync(new URL(`../../../site/examples/${name}.log`, import.meta.url), "utf8");
