import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";

import { scenario, shows } from "./support/harness.js";
import { eventually } from "./support/patience.js";

const steps = (/** @type {number} */ count) =>
  Array.from({ length: count }, (_, step) => `step ${step + 1} residual ${(1 / (step + 1)).toExponential(3)}\n`).join("");
const COMPLAINT = "ERROR: cannot open the restart file\n";
const GOOD = `cells = 4400\nHostname: bigmem017\n${COMPLAINT}${steps(90)}run complete\n`;
const FAILED = `cells = 9900\nHostname: gpunode044\n${COMPLAINT}${steps(2)}srun: error: gpunode044: task 0: Exited with exit code 1\n`;
const CHANGE = /cells went from 4400 to 9900/;
const COMPARE = "Compare with a good run";

/** @param {import("./support/app.js").App} app */
const panelOf = (app) => app.page.getByTestId("good-run");

/** @param {import("./support/app.js").App} app */
async function compared(app) {
  await app.diagnose(FAILED);
  await app.drop(COMPARE, "lastweek.log", GOOD);
  await shows(panelOf(app), CHANGE);
  return app;
}

scenario("a pasted good run shows what changed and what is noise, until it is removed", async ({ open }) => {
  const app = await open();
  const alone = await app.diagnose(FAILED);
  await app.button(COMPARE).click();
  await app.paste(GOOD);
  await shows(panelOf(app), CHANGE);
  await app.finds("nonzero-exit");
  await shows(app.answer("Ignore"), /restart file/);
  await shows(app.bar, /pasted text · 6 lines/);
  await app.button("Remove the good run").click();
  await app.button(COMPARE).waitFor();
  assert.notEqual(alone, "nonzero-exit");
  assert.equal(await app.faultClass(), alone);
});

scenario("a picked good run may be compressed, and one that cannot be read leaves the job", async ({ open, file }) => {
  const app = await open();
  await app.diagnose(FAILED);
  const pick = async (/** @type {string} */ path) => {
    await app.button(COMPARE).click();
    await app.page.getByRole("dialog").locator("input[type=file]").first().setInputFiles(path);
  };
  await pick(file("empty.log", ""));
  await shows(app.alert, /empty\.log/);
  await pick(file("good.log.gz", gzipSync(GOOD)));
  await shows(panelOf(app), CHANGE);
});

scenario("the good run stays through added files, Back, and the worker's death", async ({ open, file }) => {
  const app = await compared(await open());
  await app.add(file("more.err", "closing files\n"));
  await shows(app.bar, /2 files/);
  await shows(panelOf(app), CHANGE);
  await app.paste("free(): invalid pointer\n");
  await app.finds("invalid-free");
  assert.equal(await panelOf(app).count(), 0);
  await app.page.workers()[0].evaluate(() => void Promise.reject(new Error("out of luck")));
  await app.alert.waitFor();
  await app.back();
  await app.alert.waitFor({ state: "detached" });
  await app.finds("nonzero-exit");
  await shows(panelOf(app), CHANGE);
});

scenario("an earlier success among the files is one click away", async ({ open, file }) => {
  const app = await open();
  await app.pick(file("slurm-70001.out", GOOD), file("slurm-70002.out", FAILED), file("slurm-70003.out", FAILED));
  await app.button("Compare with slurm-70001.out").click();
  await shows(panelOf(app), CHANGE);
  await shows(app.bar, /slurm-70003\.out/);
});

scenario("the good run is shared only when ticked, and then redacted", async ({ open }) => {
  const app = await compared(await open());
  await app.button("Share").click();
  const markdown = () => app.page.getByTestId("share-markdown").inputValue();
  await eventually(async () => assert.match(await markdown(), /Diagnosis/));
  assert.doesNotMatch(await markdown(), /went from|`4400`|lastweek|bigmem/);
  await app.page.getByLabel("Include the comparison with the good run").check();
  await eventually(async () => assert.match(await markdown(), /`4400`/));
  assert.doesNotMatch(await markdown(), /bigmem017/);
  await shows(app.page.getByTestId("share-preview"), /Of the good run[^]*4400/);

  const link = await app.page.getByTestId("share-link").inputValue();
  await app.page.keyboard.press("Escape");
  await app.paste(link);
  await shows(panelOf(app), /as the sender compared it/);
  await shows(panelOf(app), CHANGE);
});
