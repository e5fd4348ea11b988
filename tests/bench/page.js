// Times the page in Chromium. The page keeps the time itself, since polling it from outside is late.
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

import { App } from "../browser/support/app.js";
import { Server } from "../browser/support/server.js";

const ROUNDS = 3;

/**
 * Runs `work` on a page that has just loaded, in a browser of its own.
 * @template T
 * @param {(app: App, browser: import("playwright-core").Browser) => Promise<T>} work
 */
async function onFreshPage(work) {
  const [server, browser] = await Promise.all([Server.start(), chromium.launch({ executablePath: process.env.CHROMIUM })]);
  try {
    const options = { viewport: { width: 1440, height: 900 }, permissions: ["clipboard-read", "clipboard-write"] };
    const app = new App(await browser.newPage({ ...options, serviceWorkers: "block" }));
    app.page.setDefaultTimeout(300_000);
    await app.page.goto(server.url);
    await app.ready();
    // Nobody pastes within a second of arriving.
    await app.page.waitForTimeout(1000);
    await app.page.evaluate(() => {
      for (const type of ["input", "paste"]) addEventListener(type, () => performance.mark("given"), true);
      const check = () => {
        if (!document.querySelector("[data-testid=verdict][data-class]") || performance.getEntriesByName("diagnosis").length) return;
        performance.measure("diagnosis", "given");
        requestAnimationFrame(() => setTimeout(() => performance.measure("painted", "given")));
      };
      new MutationObserver(check).observe(document, { subtree: true, childList: true, attributes: true });
      const note = (/** @type {PerformanceEntry} */ { duration }) => performance.measure("freeze", { start: 0, duration });
      new PerformanceObserver((tasks) => tasks.getEntries().forEach(note)).observe({ type: "longtask" });
    });
    return await work(app, browser);
  } finally {
    await browser.close();
    server.stop();
  }
}

/**
 * Milliseconds from giving the log to its verdict, and to the first paint of the whole result. Also the
 * longest that the page froze, where under 50 counts as 0.
 * @param {App} app
 */
async function diagnosis(app) {
  await app.faultClass();
  await app.page.waitForTimeout(500);
  return app.page.evaluate(() => {
    const durations = (/** @type {string} */ name) => performance.getEntriesByName(name).map(({ duration }) => duration);
    return { ms: durations("diagnosis")[0], painted: durations("painted")[0], freeze: Math.max(0, ...durations("freeze")) };
  });
}

/**
 * The least of a few times.
 * @param {(app: App) => Promise<void>} give gives the page a log
 */
export async function timePage(give) {
  /** @type {Awaited<ReturnType<typeof diagnosis>>[]} */
  const rounds = [];
  while (rounds.length < ROUNDS) rounds.push(await onFreshPage((app) => give(app).then(() => diagnosis(app))));
  const least = (/** @type {"ms" | "painted" | "freeze"} */ figure) => Math.round(Math.min(...rounds.map((round) => round[figure])));
  return { ms: least("ms"), painted: least("painted"), freeze: least("freeze") };
}

/**
 * The most memory that the page's process, which runs the worker too, has held.
 * @param {import("playwright-core").Browser} browser
 */
async function peakMegabytes(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const peak = (/** @type {number} */ pid) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
  return Math.round(Math.max(...processInfo.filter(({ type }) => type === "renderer").map(({ id }) => peak(id))) / 1000);
}

/**
 * One run, to the verdict or the refusal.
 * @param {string} path
 */
export function tryInPage(path) {
  return onFreshPage(async (app, browser) => {
    const start = performance.now();
    await app.pick(path);
    await app.verdict.or(app.alert).first().waitFor();
    const seconds = (performance.now() - start) / 1000;
    const result = (await app.verdict.count()) ? await app.faultClass() : await app.alert.innerText();
    return { seconds, result, megabytes: await peakMegabytes(browser) };
  });
}

/**
 * Starts on a huge file and cancels, reads it to the end, then goes to its last line.
 * @param {string} path
 * @param {string} lastLine
 */
export function workThrough(path, lastLine) {
  return onFreshPage(async (app, browser) => {
    await app.pick(path);
    await app.page.getByTestId("progress").getByText(" of ").waitFor();
    await app.button("Cancel").click();
    await app.page.getByTestId("progress").waitFor({ state: "detached" });
    await app.page.evaluate(() => performance.clearMarks());
    await app.pick(path);
    const { ms, freeze } = await diagnosis(app);
    const start = performance.now();
    await app.log.frame.press("End");
    await app.log.root.getByText(lastLine).waitFor();
    return { ms, freeze, toLastLine: performance.now() - start, megabytes: await peakMegabytes(browser) };
  });
}
