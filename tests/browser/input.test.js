import assert from "node:assert/strict";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { eventually, example, scenario, shows } from "./support/harness.js";
import { CRASH, numbered } from "./support/logs.js";
import { ShareDialog } from "./support/share-dialog.js";

const SEGFAULT = CRASH.join("");
const longGzip = () => Buffer.concat(Array(100).fill(gzipSync(numbered(400_000, 1))));

scenario("a paste anywhere is diagnosed, and a second one is a new job", async ({ open }) => {
  const app = await open();
  assert.equal(await app.diagnose(SEGFAULT), "null-dereference");
  await app.paste(example("valgrind"));
  await eventually(async () => assert.equal(await app.faultClass(), "use-after-free"));
});

scenario("a paste into the search field is not a new log", async ({ open }) => {
  const app = await open();
  await app.diagnose(SEGFAULT);
  await app.log.searchField.focus();
  await app.paste("refine_cell");
  await shows(app.log.tally, /^1 of 1$/);
  assert.equal(await app.faultClass(), "null-dereference");
});

scenario("typed text waits for the button", async ({ open }) => {
  const app = await open();
  await app.page.getByLabel("Paste a log").pressSequentially("free(): double free detected in tcache 2");
  assert.equal(await app.verdict.count(), 0);
  await app.button("Diagnose").click();
  assert.equal(await app.faultClass(), "double-free");
});

scenario("a dropped file is diagnosed", async ({ open }) => {
  const app = await open();
  await app.drop("Diagnose", "job.out", SEGFAULT);
  assert.equal(await app.faultClass(), "null-dereference");
  await shows(app.page.getByRole("banner"), /job\.out · 8 lines/);
});

scenario("each example gives its diagnosis", async ({ open }) => {
  const app = await open();
  const classes = [];
  for (let index = 0; index < 8; index++) {
    await app.page.locator(".examples button").nth(index).click();
    classes.push(await app.faultClass());
    await app.button("New log").click();
  }
  const wanted =
    "uncaught-exception out-of-bounds numerical-failure time-limit out-of-bounds invalid-access use-after-free heap-corruption";
  assert.equal(classes.join(" "), wanted);
});

scenario("text pasted into Add files joins the job", async ({ open }) => {
  const app = await open();
  assert.equal(await app.diagnose("step 1\nstep 2\n"), "none");
  await app.button("Add files").click();
  await app.paste(SEGFAULT);
  await shows(app.page.getByRole("banner"), /2 files · 10 lines/);
  assert.equal(await app.faultClass(), "null-dereference");
});

scenario("a file dropped on Add to this job joins the job", async ({ open }) => {
  const app = await open();
  await app.diagnose(SEGFAULT);
  await app.drop("Add to this job", "other.out", "step 1\n");
  await shows(app.page.getByRole("banner"), /2 files · 9 lines/);
});

scenario("an empty file is refused by name", async ({ open, file }) => {
  const app = await open();
  await app.pick(file("job.err", ""));
  await shows(app.alert, /job\.err: the input is empty/);
});

scenario("a file of the wrong type is refused, and the diagnosis on show is kept", async ({ open, file }) => {
  const app = await open();
  await app.diagnose(numbered(3000, 100));
  await app.pick(file("shot.png", Buffer.from("89504e470d0a1a0a", "hex")));
  await shows(app.alert, /shot\.png: this is a PNG image/);
  assert.equal(await app.faultClass(), "null-dereference");
  await app.log.frame.press("End");
  await app.log.sees("step 3000 ");
});

scenario("a long read shows progress, and Cancel leaves the page usable", async ({ open, file }) => {
  const app = await open();
  await app.pick(file("long.log.gz", longGzip()));
  await shows(app.page.getByTestId("progress"), /\d [kM]B of \d+ MB/);
  await app.button("Cancel").click();
  assert.equal(await app.diagnose(example("valgrind")), "use-after-free");
  assert.equal(await app.page.getByRole("alert").count(), 0);
});

scenario("when the worker dies the page says so, and the input can be tried again", async ({ open, server }) => {
  server.overrides["site.toml"] = "[[rule]]\nid = 'x'\npattern = 'disk on fire'\nclass = 'io-error'\ntitle = 'Fire'";
  const app = await open();
  await app.diagnose("step 1\ndisk on fire\n");
  await app.page.workers()[0].evaluate(() => void Promise.reject(new Error("out of luck")));
  await shows(app.alert, /stopped unexpectedly.*out of luck.*Your input is kept/);
  await app.log.sees("disk on fire");
  await app.button("try again").click();
  await app.alert.waitFor({ state: "detached" });
  assert.equal(await app.faultClass(), "io-error", "the new worker has the group's rules");
});

scenario("a worker that dies while reading leaves the input to save", async ({ open }) => {
  const app = await open();
  await app.page.workers()[0].evaluate(() => void (Blob.prototype.arrayBuffer = () => JSON.parse("broken")));
  await app.paste(SEGFAULT);
  await shows(app.alert, /stopped unexpectedly/);
  const download = app.page.waitForEvent("download");
  await app.alert.getByRole("link", { name: "save it" }).click();
  assert.equal(Buffer.concat(await (await (await download).createReadStream()).toArray()).toString(), SEGFAULT);
});

scenario("Escape cancels reading", async ({ open, file }) => {
  const app = await open();
  await app.page.getByLabel("Paste a log").focus();
  await app.pick(file("long.log.gz", longGzip()));
  await shows(app.page.getByTestId("progress"), /\d [kM]B of/);
  await app.page.keyboard.press("Escape");
  await app.page.getByTestId("progress").waitFor({ state: "detached" });
  assert.equal(await app.verdict.count(), 0);
});

scenario("a folder is chosen, and its files are told apart by their paths", async ({ open, file, scratch }) => {
  file("run/rank.10/stderr", SEGFAULT);
  file("run/rank.9/stderr", "step 1\n");
  file("run/.git/index", "hidden\n");
  const app = await open();
  const chooser = app.page.waitForEvent("filechooser");
  await app.button("Choose a folder…").click();
  await (await chooser).setFiles(join(scratch, "run"));
  await shows(app.verdict.locator(".eyebrow"), /rank\.10\/stderr, lines/);
  assert.deepEqual(await app.fileNames(), ["run/rank.9/stderr", "run/rank.10/stderr (first fault)"]);
});

scenario("a link to many files counts them all", async ({ open, file }) => {
  const sender = await open();
  await sender.pick(...Array.from({ length: 60 }, (_, rank) => file(`rank.${rank}.err`, SEGFAULT)));
  await sender.faultClass();
  const reader = await open({ url: await (await ShareDialog.open(sender)).link() });
  await shows(reader.bar, /60 files · 480 lines/);
});
