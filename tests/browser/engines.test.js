// The main paths in the engines that ENGINES names: Firefox and WebKit. Each test relies on something that engines
// differ in: the clipboard, file streams, workers, the history, the policy or layout.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { DrivenApp, KEYS } from "./support/driven-app.js";
import { CRASH, numbered } from "./support/logs.js";
import { PATIENCE_MS, eventually } from "./support/patience.js";
import { DIST, Server } from "./support/server.js";
import { example, surroundings } from "./support/surroundings.js";
import { WebDriver } from "./support/webdriver.js";

const SEGFAULT = CRASH.join("");
const LOG = "[data-testid=log]";
const LINES = `${LOG} [aria-label="Lines of the log"]`;

for (const engine of (process.env.ENGINES ?? "firefox webkit").split(" ").filter(Boolean)) {
  describe(engine, () => {
    /** @type {WebDriver} */
    let driver;
    const patience = { timeout: 10 * PATIENCE_MS };
    before(async () => {
      driver = await WebDriver.start(engine);
      await driver.send("POST", "window/rect", { width: 1280, height: 900 });
    }, patience);
    after(() => driver?.stop(), patience);

    /**
     * @param {string} name
     * @param {(world: import("./support/surroundings.js").Surroundings & { app: DrivenApp }) => Promise<void>} body
     */
    const scenario = (name, body) =>
      test(name, patience, async (t) => {
        const [world, app] = [await surroundings(t), new DrivenApp(driver)];
        await app.open(world.server.url);
        await body({ ...world, app });
      });

    scenario("a paste is diagnosed, with the log at its evidence and beside the verdict", async ({ app }) => {
      await app.paste(numbered(5000, 2000));
      await app.finds("null-dereference");
      await app.shows(LOG, /Failing at address/);
      const fits = () => document.documentElement.scrollWidth <= innerWidth && document.documentElement.scrollHeight <= innerHeight;
      assert(await driver.run(fits), "the page scrolls as a whole");
    });

    scenario("a file of many chunks is read to its end, plain or gzipped", async ({ app, file, server }) => {
      const log = numbered(200_000, 150_000);
      for (const path of [file("job.out", log), file("job.out.gz", gzipSync(log))]) {
        await app.open(server.url);
        await app.pick(path);
        await app.finds("null-dereference");
        await app.shows(LOG, /Failing at address/);
        await app.type(LINES, KEYS.end);
        await app.shows(LOG, /step 200000 é done/);
      }
    });

    scenario("the log is searched", async ({ app }) => {
      await app.paste(numbered(5000, 100));
      await app.type(`${LOG} input[type=search]`, "step 4321 ");
      await app.shows(".log-tally", /1 of 1/);
      await app.shows(LINES, /step 4322 /);
    });

    scenario("a view is drawn, and a frame disowned", async ({ app }) => {
      await app.paste(example("synthetic-many-ranks"));
      await app.click("Stack");
      await app.click("Not mine");
      await app.shows('[data-question="Your code"]', /step\.f90:412/);
    });

    scenario("Back and Forward move between jobs", async ({ app }) => {
      await app.paste(SEGFAULT);
      await app.finds("null-dereference");
      await app.paste(example("valgrind"));
      await app.finds("use-after-free");
      await driver.run(() => history.back());
      await app.finds("null-dereference");
      await driver.run(() => history.forward());
      await app.finds("use-after-free");
    });

    scenario("sacct's output joins a log that has grown on disk", async ({ app, file }) => {
      const path = file("job.out", "srun: error: n7: task 2: Killed\nsrun: Terminating StepId=4411.0\n");
      await app.pick(path);
      await app.finds("killed");
      appendFileSync(path, "epilogue\n");
      await app.paste("JobID|State|ExitCode\n4411|OUT_OF_MEMORY|0:125\n");
      await app.finds("out-of-memory");
      await app.shows("[data-testid=verdict]", /n7/);
    });

    scenario("a longer copy of a log takes its place", async ({ app, file }) => {
      const path = file("job.out", "step 1\n");
      await app.pick(path);
      await app.finds("none");
      appendFileSync(path, SEGFAULT);
      await app.click("Add files");
      await app.pick(path, "dialog[open] input[type=file]");
      await app.shows("header", /job\.out · 9 lines/);
    });

    scenario("a link is made, and opens", async ({ app }) => {
      await app.paste(example("valgrind"));
      await app.click("Share");
      await app.open(await app.shows("[data-testid=share-link]", /#ff/));
      await app.finds("use-after-free");
      await app.shows("[data-testid=from-link]", /Shared with you/);
    });

    scenario("an article's address opens over the job", async ({ app }) => {
      await app.paste(SEGFAULT);
      await app.finds("null-dereference");
      await driver.run(() => void (location.hash = "known/lammps-lost-atoms"));
      await app.shows("dialog[open]", /Lost atoms/);
      await app.finds("null-dereference");
    });

    scenario("the page cannot reach another origin", async ({ app }) => {
      const other = await Server.start();
      try {
        await app.paste(SEGFAULT);
        await app.finds("null-dereference");
        const outcome = await driver.run((url) => fetch(url, { mode: "no-cors" }).then(() => "sent", () => "refused"), other.url);
        assert.deepEqual([outcome, other.requests], ["refused", []]);
      } finally {
        other.stop();
      }
    });

    scenario("after one visit the site works with no server", async ({ app, server }) => {
      const state = async () => (await navigator.serviceWorker.getRegistration())?.active?.state;
      await eventually(async () => assert.equal(await driver.run(state), "activated"));
      server.stop();
      await app.open(server.url);
      await app.paste(SEGFAULT);
      await app.finds("null-dereference");
    });

    // WebKit lets no worker of a page from disk read a file, so the single file diagnoses nothing there.
    if (engine === "webkit") return;

    scenario("the single file runs from disk, and keeps its jobs", async ({ app, file }) => {
      await app.open(pathToFileURL(join(DIST, "firstfault.html")).href);
      await app.pick(file("job.out", SEGFAULT));
      await app.finds("null-dereference");
      await app.click("New log");
      await app.shows("main", /What broke first/);
      await driver.run(() => history.back());
      await app.finds("null-dereference");
    });
  });
}
