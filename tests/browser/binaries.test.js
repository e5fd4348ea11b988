import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { eventually, scenario, shows } from "./support/harness.js";

const PROGRAMS = fileURLToPath(new URL("../programs", import.meta.url));
const FAULT_LINE = /store at stencil\.c:5/;

/**
 * Builds the C program as `app` in a new folder, and crashes it.
 * @param {string} folder
 * @param {string[]} flags
 */
function crash(folder, ...flags) {
  mkdirSync(folder);
  const binary = join(folder, "app");
  execFileSync("gcc", ["-g", "-O2", ...flags, "-o", binary, "handler.c", "stencil.c", "driver.c"], { cwd: PROGRAMS });
  return { binary, log: spawnSync("./app", { cwd: folder, encoding: "utf8" }).stderr };
}

/** @type {typeof scenario} */
const onLinux = (name, body) => (process.platform === "linux" ? scenario(name, body) : undefined);

onLinux("a binary dropped after the log turns addresses into a line, which a link carries", async ({ open, scratch }) => {
  const { binary, log } = crash(join(scratch, "run"));
  const app = await open();
  await app.diagnose(log);
  await shows(app.answer("Lines"), /Drop app on this page/);
  await app.drop("Diagnose", "app", readFileSync(binary));
  await shows(app.answer("Your code"), FAULT_LINE);
  assert.equal(await app.answer("Lines").count(), 0);
  await shows(app.answer("Points at"), /The line is right only if app is unchanged since the run/);

  await app.button("Share").click();
  const link = app.page.getByTestId("share-link");
  await eventually(async () => assert.match(await link.inputValue(), /#/));
  const reader = await open({ url: await link.inputValue() });
  await shows(reader.answer("Your code"), FAULT_LINE);
  await shows(reader.verdict, /No build id confirms that app is the build that ran/);
});

onLinux("a binary of 3 GB picked with the log is not read whole", async ({ open, scratch, file }) => {
  const { binary, log } = crash(join(scratch, "run"));
  // Sparse on disk, and more than WebAssembly can allocate at once.
  truncateSync(binary, 3e9);
  const app = await open();
  await app.pick(binary, file("job.log", log));
  await shows(app.answer("Your code"), FAULT_LINE);
});

onLinux("another build is named as such, and the right one can follow it", async ({ open, scratch }) => {
  const [ran, edited] = [crash(join(scratch, "ran")), crash(join(scratch, "edited"), "-DEDITED")];
  const app = await open();
  const before = await app.diagnose(ran.log);
  await app.answer("Lines").locator("input").setInputFiles(edited.binary);
  await shows(app.verdict, /app looks like another build/);
  assert.equal(await app.faultClass(), before);
  assert.doesNotMatch(await app.verdict.innerText(), /stencil\.c/);
  await app.pick(ran.binary);
  await shows(app.answer("Your code"), FAULT_LINE);
  assert.doesNotMatch(await app.verdict.innerText(), /another build/);
});

scenario("a backtrace that names no file asks for the executable", async ({ open }) => {
  const app = await open();
  await app.diagnose(`Program received signal SIGSEGV: Segmentation fault - invalid memory reference.

Backtrace for this error:
#0  0x7f229bc218c2 in ???
#1  0x559f0cb2a1ee in ???
`);
  await shows(app.answer("Lines"), /Drop the executable on this page/);
});

onLinux("a binary with no log says what it is for", async ({ open, scratch }) => {
  const app = await open();
  await app.pick(crash(join(scratch, "run")).binary);
  await shows(app.alert, /app: this is a binary/);
});
