// Prints the tables of docs/performance.md. `./dev bench [MEGABYTES] [TABLE...]` runs it.
import { appendFileSync, createReadStream, createWriteStream, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";

import { capped, timeAll, timeBuilds, timeFolder } from "./command.js";
import { buildTenfold } from "./knowledge.js";
import { HOSTILE, SHAPES, write } from "./logs.js";
import { timePage, tryInPage, workThrough } from "./page.js";

const words = process.argv.slice(2);
const bytes = Number(/^\d/.test(words[0] ?? "") ? words.shift() : 200) * 1e6;
const scratch = mkdtempSync(join(tmpdir(), "firstfault-bench-"));
const [log, tenth] = ["job.log", "tenth.log"].map((name) => join(scratch, name));

/** @param {(string | number)[]} cells */
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

/** @param {string[]} names */
function heading(...names) {
  console.log();
  row(...names);
  row(...names.map(() => "---"));
}

/** @type {Record<string, () => Promise<void>>} */
const TABLES = {
  async shapes() {
    heading("shape", "seconds", "× grep", "× ripgrep", "× a tenth of it", "peak MB", "on one core, × grep", "the page, × one core");
    for (const [name, shape] of Object.entries(SHAPES)) {
      const size = bytes * (shape.share ?? 1);
      write(tenth, shape, size / 10);
      write(log, shape, size);
      const { ours, onOneCore, ofTenth, grep, ripgrep } = timeAll(log, tenth);
      const { ms } = await timePage((app) => app.pick(log));
      const ratios = [grep, ripgrep, ofTenth].map((other) => (ours / other).toFixed(1));
      row(name, ours.toFixed(2), ...ratios, capped(log).megabytes, (onOneCore / grep).toFixed(1), (ms / 1000 / onOneCore).toFixed(1));
    }
  },

  async files() {
    heading("a job of", "seconds", "on one core", "peak MB", "in the page");
    for (const count of [100, 4000]) {
      const folder = join(scratch, `${count}-ranks`);
      const logs = Array.from({ length: count }, (_, rank) => join(folder, `rank.${rank}.log`));
      mkdirSync(folder);
      for (const path of logs) write(path, { ...SHAPES.needle, at: 1 }, bytes / count);
      const { ours, onOneCore } = timeFolder(folder);
      const { ms } = await timePage((app) => app.pick(...logs));
      row(`${count} files`, ours.toFixed(2), onOneCore.toFixed(2), capped(folder).megabytes, (ms / 1000).toFixed(1));
      rmSync(folder, { recursive: true });
    }
  },

  async knowledge() {
    const builds = [buildTenfold("entry"), buildTenfold("rule")];
    heading("log", "ms", "with ten times the entries", "with ten times the rules");
    /** @type {(name: string, path: string) => void} */
    const compare = (name, path) => {
      const [ours, ...others] = timeBuilds(path, builds).map((seconds) => 1000 * seconds);
      row(name, Math.round(ours), ...others.map((ms) => `${Math.round(ms)} (× ${(ms / ours).toFixed(2)})`));
    };
    for (const name of ["needle", "trace", "storm", "flood"]) {
      write(log, SHAPES[name], bytes);
      compare(name, log);
    }
    compare("valgrind.log", "site/examples/valgrind.log");
  },

  async pastes() {
    heading("pasted", "ms to the verdict", "ms to the first paint", "longest freeze, ms");
    write(log, SHAPES.needle, 1e7);
    const examples = readdirSync("site/examples").map((name) => [name, join("site/examples", name)]);
    for (const [name, path] of [...examples, ["10 MB of needle", log]]) {
      const { ms, painted, freeze } = await timePage((app) => app.paste(readFileSync(path, "utf8")));
      row(name, ms, painted, freeze);
    }
  },

  async huge() {
    heading("2 GB of needle", "seconds to the verdict", "longest freeze, ms", "seconds to the last line", "peak MB");
    write(log, SHAPES.needle, 2e9);
    appendFileSync(log, "the very last line\n");
    await pipeline(createReadStream(log), createGzip({ level: 1 }), createWriteStream(`${log}.gz`));
    for (const [name, path] of [["plain", log], ["gzipped", `${log}.gz`]]) {
      const { ms, freeze, toLastLine, megabytes } = await workThrough(path, "the very last line");
      row(name, (ms / 1000).toFixed(1), Math.round(freeze), (toLastLine / 1000).toFixed(1), megabytes);
    }
  },

  async limits() {
    heading("input", "seconds", "peak MB", "in the page: seconds", "peak MB", "result");
    for (const [name, shape] of Object.entries(HOSTILE)) {
      write(log, shape, 0);
      const { seconds, megabytes, result } = capped(log);
      const page = await tryInPage(log);
      const both = page.result?.includes(result) ? result : `${result}; in the page, ${page.result}`;
      row(name, seconds.toFixed(1), megabytes, page.seconds.toFixed(1), page.megabytes, both);
    }
  },
};

try {
  if (!words.every((name) => name in TABLES)) throw new Error(`the tables are ${Object.keys(TABLES).join(", ")}`);
  for (const name of words.length ? words : Object.keys(TABLES)) await TABLES[name]();
} finally {
  rmSync(scratch, { recursive: true });
}
