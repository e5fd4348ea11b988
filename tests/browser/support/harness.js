// `scenario(name, async ({ open }) => …)` is a test with its own server, browser profile and scratch folder.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

import { App } from "./app.js";
import { PATIENCE_MS, eventually } from "./patience.js";
import { example, surroundings } from "./surroundings.js";

export { eventually, example };

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());

/**
 * @typedef {import("playwright-core").BrowserContextOptions & { url?: string }} OpenOptions
 * @typedef {(options?: OpenOptions) => Promise<App>} Open loads the page in a new profile
 * @typedef {import("./surroundings.js").Surroundings & { open: Open }} World
 */

/**
 * @param {string} name
 * @param {(world: World) => Promise<void>} body
 */
export function scenario(name, body) {
  test(name, { timeout: 10 * PATIENCE_MS }, async (t) => {
    const world = await surroundings(t);
    /** @type {string[]} */
    const errors = [];
    await body({
      ...world,
      async open({ url = world.server.url, ...options } = {}) {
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
 * Waits until an element's visible text matches.
 * @param {import("playwright-core").Locator} locator
 * @param {RegExp} pattern
 */
export const shows = (locator, pattern) => eventually(async () => assert.match(await locator.innerText(), pattern));
