import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";

import { example, scenario, shows } from "./support/harness.js";
import { CRASH, numbered } from "./support/logs.js";

const SEGFAULT = CRASH.join("");
const KILLED = "srun: error: n7: task 2: Killed\nsrun: Terminating StepId=4411.0\n";
const SACCT = "JobID|State|ExitCode\n4411|OUT_OF_MEMORY|0:125\n";

scenario("pasted sacct output joins the open job, in the same entry", async ({ open }) => {
  const app = await open();
  await app.diagnose(KILLED);
  await app.paste(SACCT);
  await app.finds("out-of-memory");
  assert.match((await app.fileNames()).join(), /^pasted text.*,sacct output/);
  await app.back();
  await app.startPage.waitFor();
});

scenario("another job's sacct output is a new job, which can be added instead", async ({ open }) => {
  const app = await open();
  await app.diagnose(KILLED);
  await app.paste(SACCT.replace("4411", "9999"));
  await shows(app.bar, /sacct output · 2 lines/);
  await app.button("Add it to the last job instead").click();
  await shows(app.bar, /2 files/);
});

scenario("sacct output with no job open is a job", async ({ open }) => {
  assert.equal(await (await open()).diagnose(SACCT), "out-of-memory");
});

scenario("a log that ends in sacct output is a new job", async ({ open }) => {
  const app = await open();
  await app.diagnose(SEGFAULT);
  await app.paste(KILLED + SACCT);
  await shows(app.bar, /pasted text · 4 lines/);
});

scenario("a paste on an open job can be added to that job instead", async ({ open }) => {
  const app = await open();
  await app.diagnose(SEGFAULT);
  await app.paste("step 1\nstep 2\n");
  await app.button("Add it to the last job instead").click();
  await shows(app.bar, /2 files · 10 lines/);
  await app.finds("null-dereference");
  assert.equal(await app.notice.count(), 0);
  assert.deepEqual(await app.fileNames(), ["pasted text (first fault)", "2nd pasted text"]);
  await app.button("New log").click();
  await app.startPage.waitFor();
  assert.equal(await app.earlierJobs.count(), 1);
});

scenario("another rank's file of the same name and size is kept, and told apart", async ({ open, file }) => {
  const app = await open();
  const output = (/** @type {number} */ rank) => `${"step\n".repeat(300_000)}rank ${rank}\n${"step\n".repeat(200)}`;
  await app.pick(file("a/stdout", output(0)));
  await app.add(file("b/stdout", output(1)));
  await shows(app.bar, /2 files/);
  assert.deepEqual(await app.fileNames(), ["stdout", "2nd stdout"]);
});

scenario("two ranks that printed the same are two files", async ({ open, file }) => {
  const app = await open();
  await app.pick(file("out.0", SEGFAULT));
  await app.add(file("out.1", SEGFAULT));
  await shows(app.bar, /2 files · 16 lines/);
});

scenario("of two copies of a log, the longer is read", async ({ open, file }) => {
  const app = await open();
  await app.pick(file("job.out", SEGFAULT));
  await app.add(file("job-copy.out", `${SEGFAULT}epilogue\n`));
  await shows(app.bar, /job-copy\.out · 9 lines/);
  await app.add(file("job.out", SEGFAULT), file("notes", "step 1\n"));
  await shows(app.bar, /2 files · 10 lines/);
});

scenario("a file that is left out as a copy is named, with how to keep both", async ({ open, file }) => {
  const app = await open();
  const paths = [file("r0/stdout", "init\nstep 1\n"), file("r1/stdout", `init\nstep 1\n${SEGFAULT}`)];
  await app.pick(paths[0]);
  await app.add(paths[1]);
  await shows(app.verdict, /One stdout was left out as a copy.*start a new job with both/);
  await app.pick(...paths);
  await shows(app.bar, /2 files/);
});

scenario("a file of another name is no copy, though it starts the same", async ({ open, file }) => {
  const app = await open();
  await app.pick(file("rsl.error.0003", SEGFAULT));
  await app.add(file("rsl.out.0003", `${SEGFAULT}epilogue\n`));
  await shows(app.bar, /2 files · 17 lines/);
});

scenario("after the worker's death, a log that grew is read again, with its disowned frame", async ({ open, file }) => {
  const app = await open();
  const path = file("running.out", example("synthetic-many-ranks"));
  await app.pick(path);
  await app.faultClass();
  appendFileSync(path, "one more line\n");
  await app.add(path);
  await shows(app.verdict, /left out as a copy/);
  await (await app.view("Stack")).getByRole("button", { name: "Not mine" }).first().click();
  await shows(app.answer("Your code"), /step\.f90:412/);
  await app.page.workers()[0].evaluate(() => void Promise.reject(new Error("out of luck")));
  await app.button("try again").click();
  await app.alert.waitFor({ state: "detached" });
  await shows(app.bar, /running\.out · /);
  await shows(app.answer("Your code"), /step\.f90:412/);
});

scenario("a log that has grown on disk can be added to, and then added again", async ({ open, file }) => {
  const app = await open();
  const path = file("running.out", numbered(50_000, 100));
  await app.pick(path);
  await app.faultClass();
  appendFileSync(path, "one more line\n");
  await app.add(file("other.out", "step 1\n"));
  await shows(app.verdict, /running\.out has changed on disk, so only the lines kept/);
  await app.finds("null-dereference");
  assert.equal((await app.log.sees("Failing at address")).number, 103);
  await app.add(path);
  await shows(app.bar, /2 files · 50,002 lines/);
  assert.doesNotMatch(await app.verdict.innerText(), /changed on disk/);
});

scenario("a frame stays disowned when a file is added", async ({ open, file }) => {
  const app = await open();
  await app.diagnose(example("synthetic-many-ranks"));
  await (await app.view("Stack")).getByRole("button", { name: "Not mine" }).first().click();
  await shows(app.answer("Your code"), /step\.f90:412/);
  await app.add(file("other.out", "step 1\n"));
  await shows(app.bar, /2 files/);
  await shows(app.answer("Your code"), /step\.f90:412/);
});

if (process.platform === "linux") {
  scenario("a frame stays disowned when a binary gives it a source file", async ({ open, file, scratch }) => {
    file("vendor.c", '#include <execinfo.h>\nvoid put(void) { void *at[8]; backtrace_symbols_fd(at, backtrace(at, 8), 1); }\n');
    file("mine.c", "void put(void);\nint main(void) {\n  put();\n  return 0;\n}\n");
    execFileSync("gcc", ["-g", "-rdynamic", "-o", "app", "vendor.c", "mine.c"], { cwd: scratch });
    const app = await open();
    await app.diagnose(`Caught signal 11 (Segmentation fault)\n${spawnSync("./app", { cwd: scratch }).stdout}`);
    await (await app.view("Stack")).getByRole("button", { name: "Not mine" }).first().click();
    await shows(app.answer("Your code"), /^Your code\s+main/);
    await app.add(join(scratch, "app"));
    await shows(app.answer("Your code"), /^Your code\s+main at mine\.c:3/);
  });
}
