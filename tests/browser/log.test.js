import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { eventually, example, scenario, shows } from "./support/harness.js";
import { CRASH, numbered } from "./support/logs.js";

/**
 * Waits until every row in sight is the line that its number says, and gives the rows.
 * @param {import("./support/log-viewer.js").LogViewer} log
 * @param {number} near
 */
async function showsStepsNear(log, near) {
  await eventually(async () => {
    const rows = await log.inSight();
    assert(rows.length > 30 && Math.abs(rows[0].number - near) < 500, `at line ${rows[0]?.number}`);
    rows.forEach((row, index) => assert.equal(row.text, `step ${rows[0].number + index} é done`));
  });
}

scenario("the log opens at the first fault, coloured by role", async ({ open }) => {
  const app = await open();
  await app.diagnose(numbered(50_000, 30_000));
  const row = await app.log.sees("Failing at address");
  assert.deepEqual([row.number, row.role, row.selected], [30_003, "primary", true]);
  assert.equal((await app.log.sees("step 29999 ")).role, undefined);
});

/** @type {Record<string, (text: string) => Buffer>} */
const FORMS = {
  "CRLF and colour": (text) => Buffer.from(text.replaceAll("done\n", "\x1b[32mdone\x1b[0m\r\n")),
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  gzip: (text) => gzipSync(text),
  "no final line end": (text) => Buffer.from(text.trimEnd()),
};
for (const [form, encode] of Object.entries(FORMS)) {
  scenario(`every part of a file can be reached: ${form}`, async ({ open, file }) => {
    const app = await open();
    await app.pick(file("job.out", encode(numbered(100_000, 10))));
    await app.faultClass();
    await app.log.frame.press("End");
    assert.equal((await app.log.sees("step 100000 ")).number, 100_000);
    await app.log.dragScrollBar(0.5);
    await showsStepsNear(app.log, 50_000);
    await app.log.frame.press("Home");
    assert.equal((await app.log.sees("step 1 ")).text, "step 1 é done");
  });
}

scenario("twenty million lines scroll evenly, and to the last one", async ({ open, file }) => {
  const app = await open();
  await app.pick(file("tall.log", `${CRASH.join("")}${".\n".repeat(19_999_991)}the end\n`));
  await app.faultClass();
  await app.log.dragScrollBar(1);
  assert.equal((await app.log.sees("the end")).number, 20_000_000);
  await app.log.dragScrollBar(0.5);
  await eventually(async () => assert(Math.abs((await app.log.inSight())[0].number - 10_000_000) < 10_000));
  const start = (await app.log.inSight())[0].number;
  // Far enough for the window of drawn rows to move several times.
  for (let step = 1; step <= 12; step++) {
    await app.log.frame.evaluate((frame) => frame.scrollBy(0, 25 * 18));
    await eventually(async () => assert.equal((await app.log.inSight())[0].number, start + 25 * step));
  }
});

scenario("a click on the overview strip goes to that part of the file", async ({ open }) => {
  const app = await open();
  await app.diagnose(numbered(20_000, 10));
  const box = await app.log.overview.boundingBox();
  assert(box);
  await app.log.overview.click({ position: { x: 8, y: box.height * 0.75 } });
  await showsStepsNear(app.log, 15_000);
});

scenario("evidence only folds the rest into gaps that open", async ({ open }) => {
  const app = await open();
  await app.diagnose(numbered(1000, 500));
  await app.button("Evidence only").click();
  await shows(app.log.gaps.first(), /^497 lines hidden$/);
  await app.log.gaps.first().getByRole("button").click();
  await shows(app.log.gaps.first(), /^457 lines hidden$/);
  await shows(app.log.line(478), /step 478 /);
});

scenario("opening a gap by key moves the focus to what is left of it, and then to the log", async ({ open }) => {
  const app = await open();
  await app.diagnose(numbered(1000, 63));
  await app.button("Evidence only").click();
  await app.button("60 lines hidden").press("Enter");
  await shows(app.page.locator(":focus"), /^20 lines hidden$/);
  await app.page.keyboard.press("Enter");
  await app.log.sees("step 30 ");
  assert.equal(await app.log.frame.and(app.page.locator(":focus")).count(), 1);
});

scenario("the way back to the first fault leaves the focus on its title", async ({ open }) => {
  const app = await open();
  await app.diagnose(example("torchrun"));
  await app.page.keyboard.press("n");
  await app.button("Back to the first fault").press("Enter");
  await app.title.and(app.page.locator(":focus")).waitFor();
});

scenario("a link to several places goes first to the one that it names", async ({ open }) => {
  const app = await open();
  const assertion = "app: halo.c:8: exchange: Assertion `count > 0' failed.\n";
  await app.diagnose(`${assertion}${"step\n".repeat(200)}${assertion}`);
  const link = app.verdict.locator(".eyebrow").getByRole("button", { name: /line\s1\s\+1/ });
  for (const line of [1, 202, 1]) {
    await link.click();
    await eventually(async () => assert.equal((await app.log.inSight()).find((row) => row.selected)?.number, line));
  }
});

scenario("long lines wrap, or scroll sideways", async ({ open }) => {
  const app = await open();
  await app.diagnose(`${"wide ".repeat(100)}\n${CRASH.join("")}`);
  const height = async () => (await app.log.line(1).boundingBox())?.height ?? 0;
  await eventually(async () => assert((await height()) > 50));
  await app.page.keyboard.press("w");
  await eventually(async () => assert.equal(await height(), 18));
});

scenario("a job's files are one switch apart, and links cross them", async ({ open, file }) => {
  const app = await open();
  await app.pick(file("a.out", "only chatter\n"), file("b.err", CRASH.join("")));
  await app.log.sees("Failing at address");
  await app.log.fileSwitch.selectOption({ label: "a.out" });
  await app.log.sees("only chatter");
  await app.verdict.getByRole("button", { name: /b\.err, lines/ }).first().click();
  await app.log.sees("Failing at address");
});

scenario("a click on a marked line explains it", async ({ open }) => {
  const app = await open();
  await app.diagnose(example("synthetic-many-ranks"));
  await app.log.root.locator('.log-line[data-role="consequence"]', { hasText: "SIGTERM" }).first().click();
  await shows(app.log.root.locator(".log-explanation"), /Consequence: .*SIGTERM/);
  await shows(app.title, /SIGTERM/);
});

scenario("a file that has changed is reported, and the diagnosis kept", async ({ open, file }) => {
  const app = await open();
  const path = file("running.out", numbered(50_000, 100));
  await app.pick(path);
  await app.log.sees("Failing at address");
  appendFileSync(path, "one more line\n");
  await app.log.frame.press("End");
  await shows(app.alert, /running\.out cannot be read: it has changed/);
  assert.equal(await app.faultClass(), "null-dereference");
  await app.verdict.locator(".eyebrow").getByRole("button").click();
  await app.log.sees("Failing at address");
  assert.match((await app.log.gaps.allInnerTexts()).join(), /49,\d{3} lines not included/);
});
