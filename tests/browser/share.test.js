import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { example, scenario, shows } from "./support/harness.js";
import { DIST } from "./support/server.js";
import { ShareDialog } from "./support/share-dialog.js";

const CRASH = `alice started a run on tiger07
[tiger07:40412] *** Process received signal ***
[tiger07:40412] Signal: Segmentation fault (11)
[tiger07:40412] Signal code: Address not mapped (1)
[tiger07:40412] Failing at address: 0x18
[tiger07:40412] [ 0] /lib64/libc.so.6(+0x3c050)[0x7fa519854050]
[tiger07:40412] [ 1] /home/alice/flow/flow(_ZN6Nozzle6refineEi+0x45)[0x4211ee]
[tiger07:40412] [ 2] /home/alice/flow/flow(main+0xd8)[0x40145b]
[tiger07:40412] *** End of error message ***
mpirun noticed that process rank 311 with PID 40412 on node tiger07 exited on signal 11 (Segmentation fault).
`;

/** @param {number} lines */
const chatter = (lines) => Array.from({ length: lines }, (_, step) => `step ${step} dt ${Math.sin(step)}\n`).join("");

/**
 * Diagnoses a log and presses Share.
 * @param {import("./support/app.js").App} app
 */
async function share(app, log = CRASH) {
  await app.diagnose(log);
  return ShareDialog.open(app);
}

scenario("a link reopens the diagnosis, redacted, with the sender's note as text", async ({ open }) => {
  const sender = await open();
  const dialog = await share(sender);
  assert.deepEqual([...new Set(await dialog.preview.locator("mark").allInnerTexts())], ["user1", "host1", "dir1"]);
  await dialog.note.fill("Since <b>Monday</b>");
  const link = await dialog.link();
  assert((await dialog.markdown()).includes(link));
  await sender.button("Copy link").click();
  await shows(dialog.root, /Copied/);
  assert.equal(await sender.clipboard(), link);

  const reader = await open({ url: link });
  assert.equal(await reader.faultClass(), "null-dereference");
  await shows(reader.verdict, /Nozzle::refine/);
  await shows(reader.page.getByTestId("from-link"), /whole log\. Redacted: user names, folders and host names were replaced[^]*The sender wrote\s*Since <b>Monday<\/b>/);
  await reader.log.sees("user1 started a run on host1");
  assert.doesNotMatch(await reader.page.locator("body").innerText(), /alice|tiger/);
});

scenario("a kind can be switched off and words added, for this job only", async ({ open }) => {
  const app = await open();
  const dialog = await share(app);
  await dialog.root.getByLabel("Host names").uncheck();
  await dialog.words.fill("nozzle, started");
  const link = await dialog.link();
  const shared = (await dialog.markdown()).replace(link, "") + (await dialog.preview.innerText());
  assert.match(shared, /tiger07/);
  assert.doesNotMatch(shared, /alice|nozzle|started/i);
  await app.button("Close").click();
  await app.button("New log").click();
  assert.doesNotMatch(await (await share(app)).markdown(), /tiger07/);
});

scenario("a click hides a word or shows a stand-in, and another takes that back", async ({ open }) => {
  const dialog = await share(await open());
  await dialog.clickInPreview("started");
  await shows(dialog.preview, /user1 word1 a run on host1/);
  await dialog.clickInPreview("host1");
  await shows(dialog.preview, /user1 word1 a run on tiger07/);
  assert.match(await dialog.markdown(), /tiger07/);
  await dialog.clickInPreview("word1");
  await dialog.root.getByRole("button", { name: "Hide tiger07 again" }).click();
  await shows(dialog.preview, /user1 started a run on host1/);
  assert.doesNotMatch(await dialog.markdown(), /tiger07/);
});

scenario("a name that only the head of a long log gives away is not shared", async ({ open }) => {
  const dialog = await share(await open(), `USER=okonkwo\n${chatter(20_000)}RuntimeError: no quota for okonkwo\n`);
  assert.match(await dialog.markdown(), /no quota for user1/);
});

scenario("the JSON report does not cancel a download of the log", async ({ open }) => {
  const app = await open();
  const dialog = await share(app, chatter(200_000) + CRASH);
  const log = app.page.waitForEvent("download", { predicate: (it) => it.suggestedFilename() === "redacted.log", timeout: 120_000 });
  await dialog.root.getByRole("button", { name: "Whole log" }).click();
  await dialog.root.getByRole("button", { name: "JSON report" }).click();
  assert.match(readFileSync(await (await log).path(), "utf8"), /^step 0 /);
});

scenario("a mistake in site.toml is not silent about its patterns", async ({ open, server }) => {
  server.overrides["site.toml"] = "redact = ['a (run)']\nnmae = 'x'";
  await shows((await share(await open())).root, /site\.toml could not be read, so any patterns/);
});

scenario("a group's own help desk can be given the job id and the nodes", async ({ open, server }) => {
  server.overrides["site.toml"] = `report_url = "${server.url}new?body={body}"`;
  const dialog = await share(await open(), "slurmstepd: error: *** JOB 4411203 ON tiger07 CANCELLED AT 2024-06-11T10:15:00 DUE TO TIME LIMIT ***\n");
  const body = async () => (await dialog.link()) && dialog.root.getByRole("link", { name: "Report this" }).getAttribute("href");
  assert.doesNotMatch((await body()) ?? "", /4411203|tiger07/);
  await dialog.root.getByLabel("Keep the job id and the nodes").check();
  await shows(dialog.preview, /JOB 4411203 ON tiger07/);
  assert.match((await body()) ?? "", /4411203.*tiger07/);
});

scenario("a link to a long log keeps its line numbers and says what it leaves out", async ({ open }) => {
  const dialog = await share(await open(), chatter(20_000) + CRASH + chatter(100));
  const link = await dialog.link();
  assert(link.length <= 2000, `${link.length} characters`);
  const reader = await open({ url: link });
  assert.equal((await reader.log.sees("Failing at address")).number, 20_005);
  await shows(reader.page.getByTestId("from-link"), /leaves out 20,0\d\d lines/);
  await reader.log.dragScrollBar(0);
  await shows(reader.log.gaps.first(), /lines not included/);
});

scenario("a link opens on the finding that the sender had selected", async ({ open }) => {
  const sender = await open();
  await sender.diagnose(example("synthetic-many-ranks"));
  const first = await sender.title.innerText();
  await sender.page.keyboard.press("n");
  await sender.button("Back to the first fault").waitFor();
  const selected = await sender.title.innerText();
  const reader = await open({ url: await (await ShareDialog.open(sender)).link() });
  assert.equal(await reader.title.innerText(), selected);
  await reader.button("Back to the first fault").click();
  assert.equal(await reader.title.innerText(), first);
});

scenario("an open tab follows a link that a tracker mangled, and forgets it for a new log", async ({ open, server }) => {
  const link = await (await share(await open())).link();
  const app = await open();
  await app.page.goto(`${link.replace("#ff1.", "#ff1%2E")}).`);
  assert.equal(await app.faultClass(), "null-dereference");
  await app.paste(example("valgrind"));
  await app.page.getByTestId("from-link").waitFor({ state: "detached" });
  assert.equal(app.page.url(), server.url);
});

scenario("a broken link says how it is broken", async ({ open }) => {
  const link = await (await share(await open())).link();
  const app = await open({ url: link.slice(0, -25) });
  await shows(app.alert, /cut short/);
  await app.page.goto(link.slice(0, -30) + "AAAAA" + link.slice(-25));
  await shows(app.alert, /altered/);
  await app.page.goto(link.replace("#ff1.", "#ff2."));
  await shows(app.alert, /newer version/);
});

scenario("the downloads are whole and redacted", async ({ open }) => {
  // The second user is named long before the line that gives the name away, and far from any evidence.
  const log = `bob again\n${chatter(60_000)}cd /home/bob\n${chatter(60_000)}${CRASH}`;
  const dialog = await share(await open(), log);
  const expected = log.replaceAll("alice", "user1").replaceAll("bob", "user2").replaceAll("tiger07", "host1");
  const notice = "[firstfault] Redacted: user names, folders and host names were replaced with made-up ones.\n";
  const download = await dialog.download("Whole log");
  assert(download === expected.replaceAll("/flow/", "/dir1/") + notice, "the download is not the log with its names replaced");
  const json = await dialog.download("JSON report");
  assert.equal(JSON.parse(json).findings[0].host, "host1");
  assert.match(JSON.parse(json).warnings[0], /^Redacted: user names/);
  assert.doesNotMatch(json, /alice|tiger/);
});

scenario("a group's patterns and help desk come from site.toml", async ({ open, server }) => {
  server.overrides["site.toml"] = `report_url = "${server.url}new?title={title}&body={body}"\nredact = ['a (run)']`;
  const dialog = await share(await open());
  await shows(dialog.preview, /started a redacted1/);
  const report = new URL((await dialog.root.getByRole("link", { name: "Report this" }).getAttribute("href")) ?? "");
  assert.equal(report.searchParams.get("body"), await dialog.markdown());
  assert.match(report.searchParams.get("title") ?? "", /null pointer/i);
});

scenario("the single file's links point at the group's site, and never at a disk", async ({ open, file }) => {
  const html = readFileSync(join(DIST, "firstfault.html"), "utf8");
  for (const [toml, start] of [
    ['url = "https://example.org/triage/"', "https://example.org/triage/#ff1."],
    ["", "firstfault.html#ff1."],
  ]) {
    const path = file("firstfault.html", html.replace(/(id="site\.toml">)[^<]*/, `$1${btoa(toml)}`));
    const app = await open({ url: pathToFileURL(path).href });
    await app.pick(file("job.out", CRASH));
    await app.faultClass();
    const dialog = await ShareDialog.open(app);
    assert.equal((await dialog.link()).slice(0, start.length), start);
    assert.match(await dialog.download("Whole log"), /^user1 started/);
  }
});

scenario("the dialog and an opened link are accessible", async ({ open }) => {
  const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
  for (const [colorScheme, width] of /** @type {const} */ ([["light", 1440], ["dark", 390]])) {
    const options = { colorScheme, viewport: { width, height: 900 } };
    const sender = await open(options);
    const reader = await open({ ...options, url: await (await share(sender)).link() });
    await reader.faultClass();
    for (const { page } of [sender, reader]) {
      await page.evaluate(axe);
      const found = "axe.run({ runOnly: ['wcag2a', 'wcag2aa'] }).then((all) => all.violations.map(({ id }) => id))";
      assert.deepEqual(await page.evaluate(found), []);
    }
  }
});
