// Times a full diagnosis beside the keyword search that people run instead. `./dev bench [MEGABYTES]` runs it.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";

import { App } from "../browser/support/app.js";
import { Server } from "../browser/support/server.js";
import { HOSTILE, SHAPES, write } from "./logs.js";

const COMMAND = "target/release/firstfault";
const KEYWORDS = "error|fault|abort|signal|killed|invalid|severe";
const ROUNDS = 3;
const bytes = Number(process.argv[2] ?? 200) * 1e6;
const scratch = mkdtempSync(join(tmpdir(), "firstfault-bench-"));
const log = join(scratch, "job.log");

/** @param {string[]} command */
function run([program, ...rest]) {
  const start = performance.now();
  const result = spawnSync(program, rest, { encoding: "utf8", maxBuffer: 1e9, env: { ...process.env, LC_ALL: "C.UTF-8" } });
  return { ...result, seconds: result.error ? NaN : (performance.now() - start) / 1000 };
}

/**
 * The least of a few times: a busy machine only ever adds to it.
 * @param {string[]} command
 */
const best = (command) => Math.min(...Array.from({ length: ROUNDS }, () => run(command).seconds));

/** One run under a cap of 1 GB and a minute. */
function capped() {
  const { stdout, stderr, seconds } = run(["bash", "-c", 'ulimit -v 1000000; exec /usr/bin/time -qf %M timeout 60 "$@"', "-", COMMAND, "--json", log]);
  const notes = stderr.trim().split("\n");
  const megabytes = Math.round(Number(notes.pop()) / 1000);
  return { seconds, megabytes, result: stdout ? JSON.parse(stdout).findings[0].class : notes.join(" ").replace(/^.*job\.log: /, "") };
}

/** Seconds from picking the file to the verdict, by the page's own clock. */
async function inThePage() {
  const [server, browser] = await Promise.all([Server.start(), chromium.launch({ executablePath: process.env.CHROMIUM })]);
  const times = [];
  while (times.length < ROUNDS) {
    const app = new App(await browser.newPage({ serviceWorkers: "block" }));
    app.page.setDefaultTimeout(0);
    await app.page.goto(server.url);
    await app.ready();
    await app.page.evaluate(() => {
      addEventListener("input", () => performance.mark("picked"), true);
      const check = () => document.querySelector("[data-testid=verdict][data-class]") && performance.measure("diagnosis", "picked");
      new MutationObserver(check).observe(document, { subtree: true, childList: true, attributes: true });
    });
    await app.pick(log);
    await app.faultClass();
    times.push(await app.page.evaluate(() => performance.getEntriesByName("diagnosis")[0].duration / 1000));
    await app.page.close();
  }
  await browser.close();
  server.stop();
  return Math.min(...times);
}

try {
  console.log("| shape | seconds | × grep | × ripgrep | × a tenth of it | peak MB | the page, × grep |\n| --- | --- | --- | --- | --- | --- | --- |");
  for (const [name, shape] of Object.entries(SHAPES)) {
    write(log, shape, bytes / 10);
    const tenth = best([COMMAND, "--json", log]);
    write(log, shape, bytes);
    const [ours, grep, ripgrep] = [[COMMAND, "--json"], ["grep", "-ciE", KEYWORDS], ["rg", "-ci", KEYWORDS]].map((command) => best([...command, log]));
    const ratios = [grep, ripgrep, tenth].map((other) => (ours / other).toFixed(1));
    console.log(`| ${[name, ours.toFixed(2), ...ratios, capped().megabytes, ((await inThePage()) / grep).toFixed(1)].join(" | ")} |`);
  }
  console.log("\n| input | seconds | peak MB | result |\n| --- | --- | --- | --- |");
  for (const [name, shape] of Object.entries(HOSTILE)) {
    write(log, shape, 0);
    const { seconds, megabytes, result } = capped();
    console.log(`| ${name} | ${seconds.toFixed(1)} | ${megabytes} | ${result} |`);
  }
} finally {
  rmSync(scratch, { recursive: true });
}
