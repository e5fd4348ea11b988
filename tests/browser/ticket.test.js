import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { scenario, shows } from "./support/harness.js";
import { numbered } from "./support/logs.js";
import { ShareDialog } from "./support/share-dialog.js";

const FREE = "free(): invalid pointer\n";
const SEGFAULT = "Segmentation fault (core dumped)\n";
const SCRIPT = "#!/bin/bash\n#SBATCH --mem=8G\n# oom-kill last time\nulimit -v 1000000\npython big.py\n";
const SOURCE = "import numpy\nsecret_sauce = 7\nfield = numpy.ones(10**9)\n";
const NO_MEMORY = 'Traceback (most recent call last):\n  File "/home/alice/big.py", line 3, in <module>\nMemoryError\n';

/**
 * Packs the scratch folder's `run`.
 * @param {string} scratch
 */
function packed(scratch) {
  execFileSync("tar", ["-czf", "ticket.tgz", "run"], { cwd: scratch });
  return join(scratch, "ticket.tgz");
}

scenario("an archive's files are listed, and a role can be changed", async ({ open, file, scratch }) => {
  file("run/job.out", "step 1\n");
  file("run/job.sh", SCRIPT);
  file("run/<b>notes.md", FREE);
  file("run/plot.png", Buffer.from("89504e470d0a1a0a", "hex"));
  const app = await open();
  await app.pick(packed(scratch));
  await app.finds("none");
  const files = app.page.getByTestId("files");
  await files.getByText("Read 1 log and job.sh; skipped 1 data file and 1 other file.").click();
  await files.getByLabel("Role of <b>notes.md").selectOption("log");
  await app.finds("invalid-free");
  await app.log.sees("invalid pointer");
  await files.getByLabel("Role of job.out").selectOption("skipped");
  await shows(files, /Read 1 log.*as you chose/s);
  await files.getByLabel("Role of <b>notes.md").selectOption("skipped");
  await shows(app.alert, /there is no log/);
  assert.equal(await files.getByLabel("Role of <b>notes.md").inputValue(), "log");
});

scenario("a log too long to keep from the first pass is unpacked", async ({ open, file, scratch }) => {
  file("run/job.out", numbered(700_000, 650_000));
  const app = await open();
  await app.pick(packed(scratch));
  assert((await app.log.sees("Failing at address")).selected);
});

scenario("a folder of many jobs shows a table that opens each", async ({ open, file, scratch }) => {
  for (const [id, text] of Object.entries({ 11: FREE, 12: FREE, 13: "step 1\n", 14: SEGFAULT })) {
    file(`run/slurm-${id}.out`, text);
  }
  const app = await open();
  await app.pick(packed(scratch));
  await app.finds("invalid-access");
  const jobs = app.page.getByTestId("jobs");
  await shows(jobs, /job 14, the latest of 4 jobs.*4 jobs, 3 with a fault; 2 distinct faults/s);
  await jobs.getByRole("button", { name: "slurm-11.out" }).click();
  await app.finds("invalid-free");
  await shows(jobs, /This is job 11/);
  await app.add(file("slurm-99.out", "an epilogue\n"));
  await shows(app.bar, /2 files/);
  assert.equal(await app.faultClass(), "invalid-free");
  await app.back();
  await app.finds("invalid-access");
});

scenario("logs that were read as one job can be taken apart", async ({ open, file }) => {
  const app = await open();
  await app.pick(file("a.log", FREE), file("b.log", "step 1\n"));
  await app.finds("invalid-free");
  await app.page.getByText("Take them as 2 jobs instead?").click();
  await app.button("b.log").click();
  await app.finds("none");
});

scenario("the blamed line and the diff are shown, and are shared only if ticked", async ({ open, file }) => {
  const app = await open();
  await app.pick(file("slurm-4411.out", NO_MEMORY), file("big.py", SOURCE));
  await shows(app.page.getByTestId("listing").locator("[aria-current]"), /3\s*field = numpy/);
  await app.drop("Diagnose", "job.sh", SCRIPT);
  await app.button("Copy the diff").click();
  assert.match(await app.clipboard(), /^--- .*job\.sh\n[^]*\n-ulimit -v 1000000\n/);
  const dialog = await ShareDialog.open(app);
  const markdown = () => app.page.getByTestId("share-markdown").inputValue();
  await dialog.link();
  assert.doesNotMatch((await markdown()) + (await dialog.preview.innerText()), /secret_sauce/);
  await dialog.root.getByLabel("Include the lines of my own files").check();
  await shows(dialog.preview, /secret_sauce/);
  assert.match(await markdown(), /secret_sauce/);
});

scenario("Copy reply gives the owner's own job and paths", async ({ open, file }) => {
  const app = await open();
  await app.pick(file("slurm-4411.out", `/home/alice/flow: ${FREE}`));
  await app.faultClass();
  await app.button("Copy reply").click();
  assert.match(await app.clipboard(), /4411[^]*\/home\/alice\/flow/);
});
