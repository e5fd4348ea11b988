import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { eventually, scenario, shows } from "./support/harness.js";

const SOURCE = fileURLToPath(new URL("../programs/faults.c", import.meta.url));
const NULL_LINE = /store at faults\.c:17/;

/**
 * Builds the program, and has gdb write its core when it fails.
 * @param {string} folder
 * @param {string} how
 */
function crash(folder, how) {
  const options = { cwd: folder, stdio: /** @type {const} */ ("ignore") };
  execFileSync("gcc", ["-g", "-O2", "-pthread", "-o", "app", SOURCE], options);
  execFileSync("gdb", ["-nx", "-batch", "-ex", "run", "-ex", "generate-core-file core", "--args", "./app", how], options);
  return { binary: join(folder, "app"), core: join(folder, "core") };
}

/** @type {typeof scenario} */
const onLinux = (name, body) => (process.platform === "linux" ? scenario(name, body) : undefined);

onLinux("a core and then its binary give the line, which a link carries", async ({ open, scratch }) => {
  const { binary, core } = crash(scratch, "null");
  const app = await open();
  await app.drop("Diagnose", "core", readFileSync(core));
  await app.finds("null-dereference");
  await shows(app.answer("Lines"), /Drop app on this page/);
  await app.drop("Diagnose", "app", readFileSync(binary));
  await shows(app.answer("Your code"), NULL_LINE);
  await app.log.sees("in main (");

  await app.button("Share").click();
  const link = app.page.getByTestId("share-link");
  await eventually(async () => assert.match(await link.inputValue(), /#/));
  const reader = await open({ url: await link.inputValue() });
  await shows(reader.answer("Your code"), NULL_LINE);
  assert.equal(await reader.faultClass(), "null-dereference");
});

onLinux("a core of 20 GB is not read whole, and shows its threads and mappings", async ({ open, scratch, file }) => {
  const { binary, core } = crash(scratch, "thread");
  truncateSync(core, 20e9);
  const app = await open();
  await app.pick(file("job.log", "Segmentation fault (core dumped)\n"), core, binary);
  await shows(app.answer("Your code"), NULL_LINE);
  await shows(await app.view("Stack"), /All threads, merged[^]*3 threads[^]*idle/);
  await shows(await app.view("Memory"), /\[stack\]/);
});

onLinux("frames past a library are guesses until it is given", async ({ open, scratch, file }) => {
  const { binary, core } = crash(scratch, "abort");
  const app = await open();
  await app.pick(file("core.gz", gzipSync(readFileSync(core))), binary);
  await shows(app.answer("Your code"), /give_up at faults\.c/);
  await shows(app.verdict, /That frame is a guess/);
  await shows(app.answer("Lines"), /Drop libc\.so\.6 on this page/);
  await app.pick(execFileSync("gcc", ["-print-file-name=libc.so.6"], { encoding: "utf8" }).trim());
  await eventually(async () => assert.doesNotMatch(await app.verdict.innerText(), /guess/));
  await shows(app.answer("Your code"), /give_up at faults\.c/);
});

onLinux("a core that ends before its registers says so", async ({ open, scratch }) => {
  const { core } = crash(scratch, "null");
  truncateSync(core, 8192);
  const app = await open();
  await app.pick(core);
  await shows(app.alert, /core file is cut off/);
});
