import assert from "node:assert/strict";

import { eventually, example, scenario, shows } from "./support/harness.js";
import { CRASH, numbered } from "./support/logs.js";
import { ShareDialog } from "./support/share-dialog.js";

const SEGFAULT = CRASH.join("");
const DOUBLE_FREE = "free(): double free detected in tcache 2\n";

/**
 * Pastes a null dereference, and then a double free.
 * @param {import("./support/app.js").App} app
 */
async function twoJobs(app) {
  await app.diagnose(numbered(50_000, 100));
  await app.paste(DOUBLE_FREE);
  await app.finds("double-free");
  return app;
}

/** @param {import("./support/app.js").App} app */
async function linkToSegfault(app) {
  await app.diagnose(SEGFAULT);
  return (await ShareDialog.open(app)).link();
}

/**
 * Reloads, and says whether the browser asked first.
 * @param {import("./support/app.js").App} app
 */
async function asksOnReload({ page }) {
  let asked = false;
  page.once("dialog", (dialog) => {
    asked = dialog.type() === "beforeunload";
    dialog.accept();
  });
  await page.reload();
  return asked;
}

scenario("Back and Forward move between jobs, each with its whole log", async ({ open }) => {
  const app = await twoJobs(await open());
  await app.back();
  await app.finds("null-dereference");
  await app.log.frame.press("End");
  await app.log.sees("step 50000 ");
  await app.forward();
  await app.finds("double-free");
  await app.back();
  await app.back();
  await app.startPage.waitFor();
});

scenario("a job is found as it was left", async ({ open }) => {
  const app = await open();
  await app.diagnose(example("synthetic-many-ranks"));
  await (await app.view("Stack")).getByRole("button", { name: "Not mine" }).first().click();
  await shows(app.answer("Your code"), /step\.f90:412/);
  await app.page.keyboard.press("n");
  await app.paste(DOUBLE_FREE);
  await app.finds("double-free");
  await app.back();
  await app.button("Back to the first fault").click();
  await shows(app.answer("Your code"), /step\.f90:412/);
});

for (const way of ["New log", "firstfault"]) {
  scenario(`Back undoes the ${way} button, and the next job follows the last`, async ({ open }) => {
    const app = await open();
    await app.diagnose(SEGFAULT);
    await app.button(way).click();
    await app.startPage.waitFor();
    await app.back();
    await app.finds("null-dereference");
    await app.forward();
    await app.startPage.waitFor();
    await app.diagnose(DOUBLE_FREE);
    await app.back();
    await app.finds("null-dereference");
  });
}

scenario("the start page lists a job that the history has cut off", async ({ open }) => {
  const app = await twoJobs(await open());
  await app.back();
  await app.button("New log").click();
  await app.earlierJobs.filter({ hasText: "pasted text · 1 line" }).click();
  await app.finds("double-free");
});

scenario("ten jobs are held, and the entry of an older one says that it is gone", async ({ open }) => {
  const app = await open();
  for (let lines = 2; lines <= 12; lines++) {
    await app.paste("step\n".repeat(lines));
    await shows(app.bar, new RegExp(`· ${lines} lines`));
  }
  await app.page.evaluate(() => history.go(-10));
  await shows(app.notice, /job that was here is gone/);
  assert.equal(await app.earlierJobs.count(), 10);
  await app.forward();
  await shows(app.bar, /· 3 lines/);
  assert.equal(await app.notice.count(), 0);
});

scenario("an entry from before a reload never shows a later job", async ({ open }) => {
  const app = await twoJobs(await open());
  await app.page.reload();
  await shows(app.notice, /job that was here is gone/);
  await app.diagnose(example("valgrind"));
  await app.page.evaluate(() => history.go(-2));
  await shows(app.notice, /job that was here is gone/);
});

scenario("the history holds nothing of a log", async ({ open, server }) => {
  const app = await twoJobs(await open());
  assert.match(await app.page.evaluate(() => history.state), /^verdict \d+$/);
  assert.deepEqual([app.page.url(), await app.page.title()], [server.url, "firstfault"]);
});

scenario("a job is read again if the worker has died since it was left", async ({ open }) => {
  const app = await twoJobs(await open());
  await app.page.workers()[0].evaluate(() => void Promise.reject(new Error("out of luck")));
  await shows(app.alert, /stopped unexpectedly/);
  await app.back();
  await app.finds("null-dereference");
  await app.log.frame.press("End");
  await app.log.sees("step 50000 ");
  assert.equal(await app.alert.count(), 0);
});

scenario("Back returns to a job that came from a link, with its address", async ({ open }) => {
  const link = await linkToSegfault(await open());
  const app = await open({ url: link });
  await app.finds("null-dereference");
  await app.paste(DOUBLE_FREE);
  await app.finds("double-free");
  await app.back();
  await app.page.getByTestId("from-link").waitFor();
  assert.equal(app.page.url(), link);
  assert.equal(await asksOnReload(app), true);
  await app.finds("null-dereference");
});

scenario("a pasted link opens, though a mailer wrapped and quoted it", async ({ open, server }) => {
  const link = await linkToSegfault(await open());
  const app = await open();
  await app.paste(link.replace(/.{1,70}/g, "> $&\r\n"));
  await app.page.getByTestId("from-link").waitFor();
  await app.finds("null-dereference");
  assert.equal(app.page.url(), server.url);
});

scenario("a pasted link that is cut says so, and the job stays", async ({ open }) => {
  const link = await linkToSegfault(await open());
  const app = await open();
  await app.diagnose(DOUBLE_FREE);
  await app.paste(link.slice(0, -25));
  await shows(app.alert, /cut short/);
  await app.finds("double-free");
});

scenario("an article's address opens over the job, and Back closes it", async ({ open, server }) => {
  const app = await twoJobs(await open());
  const catalogue = app.page.getByRole("dialog", { name: "Catalogue" });
  await app.page.goto(`${server.url}#known/lammps-lost-atoms`);
  await shows(catalogue, /Lost atoms/);
  await app.back();
  await catalogue.waitFor({ state: "hidden" });
  await app.finds("double-free");
  await app.forward();
  await shows(catalogue, /Lost atoms/);
  await app.page.keyboard.press("Escape");
  await eventually(async () => assert.equal(app.page.url(), server.url));
  await app.finds("double-free");
});

scenario("on a phone, Back and Forward move between a link and its lines", async ({ open }) => {
  const app = await open({ viewport: { width: 390, height: 500 } });
  await app.diagnose(example("valgrind"));
  await app.page.getByTestId("views").waitFor();
  const link = app.answer("Your code").getByRole("button").first();
  const height = () => app.page.evaluate(() => Math.round(scrollY));
  const logIsInSight = async () => assert(Number((await app.log.root.boundingBox())?.y) < 100);
  await link.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const before = await height();
  assert(before > 0);
  await link.click();
  await eventually(logIsInSight);
  await app.back();
  await eventually(async () => assert.equal(await height(), before));
  await app.forward();
  await eventually(logIsInSight);
});

scenario("beside the verdict, a link to the log makes no entry", async ({ open }) => {
  const app = await open();
  await app.diagnose(example("valgrind"));
  await app.answer("Your code").getByRole("button").first().click();
  await app.back();
  await app.startPage.waitFor();
});

scenario("reloading asks first while pasted text is held, and not for a file", async ({ open, file }) => {
  const app = await open();
  await app.diagnose(SEGFAULT);
  await app.button("New log").click();
  assert.equal(await asksOnReload(app), true);
  await app.ready();
  await app.pick(file("job.out", SEGFAULT));
  await app.title.click();
  assert.equal(await asksOnReload(app), false);
});

scenario("Share's choices stay with their job, through Back, Forward and an addition", async ({ open }) => {
  const app = await open();
  await app.diagnose(DOUBLE_FREE);
  await app.paste(`nozzle run in /home/alice/flow\n${SEGFAULT}`);
  await app.finds("null-dereference");
  const dialog = await ShareDialog.open(app);
  const hosts = dialog.root.getByLabel("Host names");
  await dialog.clickInPreview("user1");
  await hosts.uncheck();
  await dialog.words.fill("nozzle");
  await dialog.note.fill("Since Monday");
  const choices = async () => {
    await ShareDialog.open(app);
    const seen = [await hosts.isChecked(), await dialog.words.inputValue(), await dialog.note.inputValue()];
    seen.push(/word1 run in \/home\/alice/.test(await dialog.preview.innerText()));
    await app.button("Close").click();
    return seen;
  };
  const chosen = [false, "nozzle", "Since Monday", true];
  await app.back();
  await app.finds("double-free");
  assert.deepEqual(await choices(), [true, "", "", false]);
  await app.forward();
  await app.finds("null-dereference");
  assert.deepEqual(await choices(), chosen);
  await app.paste("JobID|State|ExitCode\n4411|FAILED|0:11\n");
  await shows(app.bar, /2 files/);
  assert.deepEqual(await choices(), chosen);
});

scenario("a word stays hidden when its paste is added to the last job", async ({ open }) => {
  const app = await twoJobs(await open());
  const dialog = await ShareDialog.open(app);
  await dialog.words.fill("tcache");
  await app.button("Close").click();
  await app.button("Add it to the last job instead").click();
  await shows(app.bar, /2 files/);
  assert.doesNotMatch(await (await ShareDialog.open(app)).preview.innerText(), /tcache/);
  assert.equal(await dialog.words.inputValue(), "tcache");
});

scenario("a broken link's entry shows no job, and its alert stays there", async ({ open }) => {
  const app = await twoJobs(await open());
  await app.page.evaluate(() => void (location.hash = "ff1.AAAA"));
  await shows(app.alert, /link/);
  await app.back();
  await app.finds("double-free");
  assert.equal(await app.alert.count(), 0);
  await app.back();
  await app.finds("null-dereference");
  await app.page.evaluate(() => history.go(2));
  await shows(app.alert, /link/);
  await app.startPage.waitFor();
});

scenario("on a phone, the entries of a paste that joined the last job become that job's", async ({ open }) => {
  const app = await open({ viewport: { width: 390, height: 600 } });
  const entry = () => app.page.evaluate(() => history.state);
  const hasBoth = () => eventually(async () => assert.equal((await app.fileNames()).length, 2));
  await app.diagnose(SEGFAULT);
  const first = await entry();
  await app.paste(example("valgrind"));
  await app.finds("use-after-free");
  await app.answer("Your code").getByRole("button").first().click();
  await eventually(async () => assert.match(await entry(), /^log/));
  await app.button("Add it to the last job instead").click();
  await hasBoth();
  await eventually(async () => assert.equal(await entry(), first));
  await app.back();
  await app.startPage.waitFor();
  await app.page.evaluate(() => history.go(2));
  await hasBoth();
  assert.equal(await app.notice.count(), 0);
});
