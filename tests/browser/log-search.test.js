import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";

import { eventually, scenario, shows } from "./support/harness.js";
import { CRASH, fourRanks, numbered } from "./support/logs.js";

scenario("search counts matches in either case, and steps through them", async ({ open }) => {
  const app = await open();
  await app.diagnose(numbered(50_000, 10));
  await app.page.keyboard.press("/");
  await app.page.keyboard.type("STEP 4999");
  await shows(app.log.tally, /^1 of 11$/);
  await app.log.sees("step 4999 ");
  await app.page.keyboard.press("Shift+Enter");
  await shows(app.log.tally, /^11 of 11$/);
  await app.log.sees("step 49999 ");
  assert.equal(await app.log.line(49_999).locator("mark").innerText(), "step 4999");
  await app.page.keyboard.type("x");
  await shows(app.log.tally, /No match/);
});

scenario("search reaches the last of more matches than are listed at once, and the first", async ({ open, file }) => {
  const app = await open();
  await app.pick(file("job.out", fourRanks(440_000)));
  await app.log.sees("Failing at address");
  await app.log.searchField.fill("3: step");
  await shows(app.log.tally, /^1(09,9\d\d|10,000) of 110,000$/);
  await app.log.frame.press("Home");
  await app.log.sees("step 1 ");
  await app.log.searchField.press("Enter");
  await shows(app.log.tally, /^1 of 110,000$/);
  await app.log.searchField.press("Shift+Enter");
  await shows(app.log.tally, /^110,000 of 110,000$/);
  await app.log.sees("3: step 440000 ");
});

/** @type {Record<string, { before: number, wrap: boolean, encode?: (text: string) => Buffer }>} */
const FAR_MATCHES = {
  "far to the right": { before: 300, wrap: false },
  "far down a wrapped line": { before: 700, wrap: true },
  "in the cut middle of a long line": { before: 2000, wrap: true },
  "in the middle of a line of megabytes": { before: 300_000, wrap: false },
  "in a long line of a gzip file": { before: 2000, wrap: true, encode: gzipSync },
};
for (const [where, { before, wrap, encode = (/** @type {string} */ text) => text }] of Object.entries(FAR_MATCHES)) {
  scenario(`a match is brought into sight: ${where}`, async ({ open, file }) => {
    const app = await open({ viewport: { width: 1000, height: 600 } });
    const line = `${"wide ".repeat(before)}NEEDLE ${"wide ".repeat(before < 1000 ? 10 : before)}\n`;
    await app.pick(file("job.out", encode(`${line}${CRASH.join("")}`)));
    await app.faultClass();
    await app.log.frame.press("Home");
    await app.log.sees("wide");
    if (!wrap) await app.button("Wrap").click();
    await app.log.searchField.fill("needle");
    await shows(app.log.tally, /^1 of 1$/);
    await eventually(async () => assert(await app.log.showsMatch()));
  });
}
