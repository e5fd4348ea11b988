import assert from "node:assert/strict";

import { eventually, example, scenario, shows } from "./support/harness.js";
import { CRASH, fourRanks, numbered } from "./support/logs.js";
import { ShareDialog } from "./support/share-dialog.js";

const ABORT = "MPICH ERROR [Rank 76] [job id 1.0] [Wed Mar  6 08:37:21 2024] [nid01] - Abort(1) (rank 76 in comm 0): ";
const RANK_76 = `${ABORT}application called MPI_Abort(MPI_COMM_WORLD, 1) - process 76\n`;

scenario("one rank's lines are shown alone", async ({ open }) => {
  const app = await open();
  await app.diagnose(example("synthetic-many-ranks"));
  await app.log.processField.fill("45");
  await shows(app.log.notice, /^\d+ lines from or about rank/);
  await app.log.sees("PMPI_Waitall");
  assert((await app.log.inSight()).every((row) => /^45: |^srun: .* tasks /.test(row.text)));
  await app.answer("Your code").getByRole("button").first().click();
  await app.log.sees("advect.f90");
  assert.equal(await app.log.processField.inputValue(), "", "a link to another rank's line ends the filter");
});

scenario("a rank with more lines than are listed at once can be followed anywhere", async ({ open, file }) => {
  const app = await open();
  await app.pick(file("job.out", fourRanks(440_000)));
  await app.faultClass();
  await app.log.processField.fill("2");
  await shows(app.log.notice, /^110,008 lines from or about rank 2/);
  await app.log.sees("Failing at address");
  /** @param {number} near */
  const showsRankNear = (near) =>
    eventually(async () => {
      const rows = await app.log.inSight();
      assert(rows.length > 30 && Math.abs(rows[0].number - near) < 2000, `at line ${rows[0]?.number}`);
      rows.forEach((row, index) => assert.equal(row.text, `2: step ${rows[0].number + 4 * index} done`));
    });
  await app.log.dragScrollBar(0.5);
  await showsRankNear(220_000);
  await app.log.frame.press("Home");
  await showsRankNear(3);
});

scenario("the rank chip leads to a rank that only its words name", async ({ open }) => {
  const app = await open();
  await app.diagnose(`[rank 76] reading\n[rank 7] reading\nRank 76: bad mesh\nstep 76\n${RANK_76}`);
  await app.verdict.getByRole("button", { name: "76", exact: true }).click();
  await eventually(async () => assert.deepEqual((await app.log.inSight()).map((row) => row.number), [1, 3, 5]));
});

scenario("a rank that a file is named after opens that file", async ({ open, file }) => {
  const app = await open();
  await app.pick(file("rsl.error.0000", CRASH.join("")), file("rsl.error.0007", "quiet here\n"));
  await app.faultClass();
  await app.log.processField.fill("7");
  await app.log.sees("quiet here");
  await shows(app.log.notice, /^1 line from or about rank/);
});

scenario("a rank is sought from the file last chosen, not one that a digit led to", async ({ open, file }) => {
  const app = await open();
  await app.pick(file("job.out", `12: mesh read\n${CRASH.join("")}`), file("rsl.error.0001", "waiting for rank 12\n"));
  await app.faultClass();
  const typeTwelve = async () => {
    await app.log.processField.fill("1");
    await shows(app.log.notice, /^1 line from or about rank or pid 1\./);
    await app.log.sees("waiting for rank 12");
    await app.log.processField.press("2");
    await shows(app.log.notice, /^1 line from or about rank or pid 12\./);
  };
  await typeTwelve();
  await app.log.sees("mesh read");
  await app.log.fileSwitch.selectOption({ label: "rsl.error.0001" });
  await typeTwelve();
  await app.log.sees("waiting for rank 12");
});

scenario("a shared link with a filter stays in the file whose lines it names", async ({ open, file }) => {
  const sender = await open();
  await sender.pick(file("job.out", `7: mesh read\n${CRASH.join("")}`), file("rsl.error.0007", "quiet here\n"));
  await sender.faultClass();
  await sender.answer("Your code").getByRole("button").first().click();
  await sender.log.processField.fill("7");
  await sender.log.sees("quiet here");
  const reader = await open({ url: await (await ShareDialog.open(sender)).link() });
  await shows(reader.log.notice, /^1 line from or about rank/);
  await reader.log.sees("mesh read");
});

for (const [rank, outcome] of [["2", "keeps"], ["1", "ends"]]) {
  scenario(`a link to rank 2's line among those only counted ${outcome} rank ${rank}'s filter`, async ({ open, file }) => {
    const app = await open();
    const steps = fourRanks(200_000).replaceAll(/^2: \[.*\n/gm, "");
    // Rank 1 speaks on both sides of the crash, so that its stretch there takes the crash in.
    await app.pick(file("job.out", `${steps}1: before\n${CRASH.map((line) => `2: ${line}`).join("")}${steps}`));
    await app.faultClass();
    await app.log.frame.press("Home");
    await app.log.sees("step 1 done");
    await app.log.processField.fill(rank);
    await shows(app.log.notice, /^100,0\d\d lines from or about/);
    await app.verdict.locator(".eyebrow").getByRole("button").click();
    assert((await app.log.sees("Failing at address")).selected);
    assert.equal(await app.log.processField.inputValue(), outcome === "keeps" ? rank : "");
  });
}

scenario("a rank with no lines is said to have none, and hides nothing", async ({ open }) => {
  const app = await open();
  await app.diagnose(numbered(100, 50));
  await app.log.processField.fill("9");
  await shows(app.log.notice, /^No line here is known to be from rank or pid 9/);
  await app.log.sees("Failing at address");
});

scenario("with a filter on, a link into another file shows the lines that it names", async ({ open, file }) => {
  const app = await open();
  await app.pick(file("a.out", "1: only chatter\n"), file("b.err", `${"1: chatter\n".repeat(300)}${RANK_76}`));
  await app.faultClass();
  await app.log.fileSwitch.selectOption({ index: 0 });
  await app.log.processField.fill("1");
  await shows(app.log.notice, /^1 line from or about/);
  await app.verdict.locator(".eyebrow").getByRole("button").click();
  await app.log.notice.waitFor({ state: "detached" });
  assert.equal(await app.log.processField.inputValue(), "");
  assert((await app.log.sees("MPI_Abort")).selected);
});

scenario("on a phone the rank chip brings the log into sight, and Back returns to it", async ({ open }) => {
  const app = await open({ viewport: { width: 390, height: 700 } });
  await app.diagnose(example("synthetic-many-ranks"));
  await app.verdict.getByRole("button", { name: "37", exact: true }).click();
  await eventually(async () => {
    const box = await app.log.notice.boundingBox();
    assert(box && box.y > 0 && box.y < 350, `at ${box?.y}`);
  });
  await app.page.evaluate("history.back()");
  await eventually(async () => {
    const box = await app.title.boundingBox();
    assert(box && box.y > 0, `at ${box?.y}`);
  });
});
