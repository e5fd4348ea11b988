import assert from "node:assert/strict";

import { eventually, example, scenario, shows } from "./support/harness.js";
import { ShareDialog } from "./support/share-dialog.js";

/**
 * A run whose loss falls for `steps` lines.
 * @param {number} steps
 */
const training = (steps) =>
  Array.from({ length: steps }, (_, step) => `step ${step} loss ${(2 + Math.sin(step) / 9 - step / steps).toFixed(5)}\n`).join("");

/** @param {import("./support/app.js").App} app */
const firstPlot = (app) => app.page.getByRole("tabpanel", { name: "Progress" }).getByRole("slider").first();

/**
 * @param {import("./support/app.js").App} app
 * @param {number} number
 */
const selectsLine = (app, number) =>
  eventually(async () => {
    const selected = (await app.log.inSight()).filter((row) => row.selected);
    assert.deepEqual(selected.map((row) => row.number), [number]);
  });

scenario("a blow-up opens on its plot, and the pointer reads it and leads to the log", async ({ open }) => {
  const app = await open();
  await app.diagnose(example("blow-up"));
  const plot = firstPlot(app);
  await shows(app.page.getByRole("tabpanel"), /Temp\s+by Step, log scale/);
  assert.match((await plot.getAttribute("aria-label")) ?? "", /^Temp: 1\.44 at Step 0, and in the end 4\.81e17 at Step 19/);
  const position = { x: (((await plot.boundingBox())?.width ?? 0) * 5) / 19, y: 40 };
  await plot.hover({ position });
  await shows(plot, /7\.844e12 at Step 5, line 32/);
  await plot.click({ position });
  await selectsLine(app, 32);
  await app.page.locator(".plot-flag[data-kind=fault] button").click();
  await eventually(async () => assert((await app.log.sees("Lost atoms")).selected));
});

scenario("the keyboard walks along a plot, and on a phone only Enter leaves it", async ({ open }) => {
  const app = await open({ viewport: { width: 390, height: 800 } });
  await app.diagnose(example("blow-up"));
  const plot = firstPlot(app);
  await plot.press("End");
  const height = await app.page.evaluate(() => scrollY);
  await plot.press("ArrowLeft");
  await selectsLine(app, 45);
  assert.equal(await plot.getAttribute("aria-valuetext"), "4.81e17 at Step 18, line 45");
  assert.equal(await app.page.evaluate(() => scrollY), height);
  await plot.press("Enter");
  await eventually(async () => assert((await app.page.evaluate(() => scrollY)) > height));
});

scenario("a healthy run has plots, and a click in the log marks its place on them", async ({ open }) => {
  const app = await open();
  assert.equal(await app.diagnose(training(30)), "none");
  await firstPlot(app).waitFor();
  await app.log.line(21).click();
  await shows(firstPlot(app), /at step 20, line 21/);
});

for (const width of [390, 1440]) {
  scenario(`the labels of a stall stay apart and on the page in ${width} px`, async ({ open }) => {
    const app = await open({ viewport: { width, height: 900 } });
    await app.diagnose(example("stall"));
    const area = await firstPlot(app).boundingBox();
    const silence = await firstPlot(app).locator("[data-kind=silence]").boundingBox();
    // 58 of the run's 69 seconds.
    assert(area && silence && Math.abs(silence.width / area.width - 58 / 69) < 0.02);
    const labels = app.page.locator(".plot-flag button, .plot-x");
    const boxes = await labels.evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
    for (const box of boxes) {
      const met = boxes.filter((it) => it.left < box.right && box.left < it.right && it.top < box.bottom && box.top < it.bottom);
      assert(met.length === 1 && box.left >= 0 && box.right <= width, JSON.stringify(met));
    }
  });
}

scenario("a link to a long run carries its plot, and the preview says so", async ({ open }) => {
  const sender = await open();
  const nans = Array.from({ length: 500 }, (_, step) => `step ${9000 + step} loss nan\n`).join("");
  const fault = await sender.diagnose(training(9000) + nans);
  const dialog = await ShareDialog.open(sender);
  await shows(dialog.preview, /Values for the plots\s+loss by step: \d+ points, from 2 to NaN or infinite/);
  const reader = await open({ url: await dialog.link() });
  assert.equal(await reader.faultClass(), fault);
  const view = await reader.view("Progress");
  await shows(view, /NaN or infinite[^]*Thinned to \d+ points/);
  assert.match((await firstPlot(reader).getAttribute("aria-label")) ?? "", /2 at step 0, .* First NaN or infinite at step 9,000/);
});
