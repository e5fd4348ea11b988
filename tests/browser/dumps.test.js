import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import axe from "axe-core";

import { dump, pickle } from "./support/dumps.js";
import { scenario, shows } from "./support/harness.js";
import { ShareDialog } from "./support/share-dialog.js";

const TIMEOUT =
  "[rank0]:[E ProcessGroupNCCL.cpp:616] [Rank 0] Watchdog caught collective operation timeout: " +
  "WorkNCCL(SeqNum=4, OpType=ALLREDUCE, Timeout(ms)=600000) ran for 600020 milliseconds before timing out.\n";

/**
 * Writes the dumps of a job in which rank 5 never arrived, and gives their paths.
 * @param {(name: string, content: Buffer) => string} file
 * @param {number} size
 */
function dumps(file, size) {
  return Array.from({ length: size }, (_, rank) => file(`run/trace_${rank}`, pickle(dump(rank, size, 5))));
}

scenario("dumps alone name the rank, and each cell leads to its call", async ({ open, file }) => {
  const app = await open();
  await app.pick(...dumps(file, 8));
  await app.finds("hang");
  await shows(app.title, /Rank 5 never arrived/);
  await shows(app.answer("Your code"), /train\.py:42/);
  const view = await app.view("Collectives");
  await shows(view, /1 rank: after all_reduce #3[^]*7 ranks: in all_reduce #4[^]*for rank 5/);
  await view.locator(".cell[data-tone=fault]").press("ArrowRight");
  await app.page.keyboard.press("Enter");
  await app.log.sees("[rank0]: flight recorder: unfinished all_reduce #4");
  await app.page.evaluate(axe.source);
  assert.deepEqual(await app.page.evaluate("axe.run({ runOnly: ['wcag2a', 'wcag2aa'] }).then((it) => it.violations)"), []);
});

scenario("dumps that are added to a timeout make one finding with it", async ({ open, file }) => {
  const app = await open();
  await app.diagnose(TIMEOUT);
  await shows(app.answer("Next"), /TORCH_NCCL_DUMP_ON_TIMEOUT/);
  await app.add(...dumps(file, 8));
  await shows(app.title, /Rank 5 never arrived/);
  assert.doesNotMatch(await app.verdict.innerText(), /TORCH_NCCL_DUMP_ON_TIMEOUT|No log here shows a timeout/);
});

scenario("an archive of many dumps is shared without its names", async ({ open, file, scratch }) => {
  dumps(file, 300);
  file("run/slurm-4411.out", TIMEOUT);
  execFileSync("tar", ["-czf", "run.tgz", "run"], { cwd: scratch });
  const app = await open();
  await app.pick(join(scratch, "run.tgz"));
  await app.finds("hang");
  assert.equal(await (await app.view("Collectives")).locator(".cell").count(), 300);
  const dialog = await ShareDialog.open(app);
  assert.doesNotMatch(await dialog.markdown(), /okonkwo|moonshot/);
  const reader = await open({ url: await dialog.link() });
  await shows(reader.title, /Rank 5 never arrived/);
  await shows(reader.verdict, /train\.py:42[^]*waits in all_reduce #4 for rank 5/);
});
