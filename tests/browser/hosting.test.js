import assert from "node:assert/strict";
import { cpSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { eventually, example, scenario, shows } from "./support/harness.js";
import { DIST } from "./support/server.js";

const SITE = `
name = "Ünï <i>HPC</i>"
support_url = "https://example.org/help"

[[rule]]
id = "purged"
pattern = 'project \\w+ was purged'
class = "io-error"
title = "Your scratch directory was purged"
advice = "Restore it from the archive."
`;

/**
 * Waits until the service worker is in charge and holds only the build in `folder`.
 * @param {import("./support/app.js").App} app
 * @param {string} folder
 */
function keepsOnly(app, folder) {
  return eventually(async () => {
    const { kept, state } = await app.page.evaluate(async () => ({
      kept: await caches.keys(),
      state: navigator.serviceWorker.controller?.state,
    }));
    assert(state === "activated" && kept.length === 1 && kept[0].endsWith(folder), `${state}: ${kept}`);
  });
}

const FOLDER = readdirSync(DIST).find((name) => name.startsWith("assets-")) ?? "";

/**
 * Writes another build, which differs in its page, its style and its assets' folder.
 * @param {string} root
 */
function nextDeployment(root) {
  cpSync(DIST, root, { recursive: true });
  renameSync(join(root, FOLDER), join(root, "assets-next"));
  /** @type {(name: string, change: (text: string) => string) => void} */
  const edit = (name, change) => writeFileSync(join(root, name), change(readFileSync(join(root, name), "utf8")));
  edit("index.html", (html) => html.replaceAll(FOLDER, "assets-next").replace("<title>firstfault", "<title>next"));
  edit("sw.js", (script) => script.replaceAll(FOLDER, "assets-next"));
  edit("assets-next/style.css", (css) => `${css}body { --build: next; }`);
  return root;
}

/**
 * Which build the page and its style sheet come from.
 * @param {import("./support/app.js").App} app
 */
async function reloaded(app) {
  await app.page.reload();
  await app.ready();
  return app.page.evaluate(() => [document.title, getComputedStyle(document.body).getPropertyValue("--build")]);
}

scenario("a group's name, link and rule apply, as text and labelled as theirs", async ({ open, server }) => {
  server.overrides["site.toml"] = SITE;
  const app = await open();
  await shows(app.page.getByRole("banner"), /Ünï <i>HPC<\/i>/);
  assert.equal(await app.page.getByRole("link", { name: "Get help" }).getAttribute("href"), "https://example.org/help");
  assert.equal(await app.diagnose("project m12 was purged\n"), "io-error");
  await shows(app.answer("Next"), /Ünï <i>HPC<\/i>\s+Restore it from the archive/);
});

scenario("a mistake in site.toml is named with its line, and the page carries on", async ({ open, server }) => {
  server.overrides["site.toml"] = "# ours\n\nname = 'unclosed\n";
  const app = await open();
  await shows(app.alert, /site\.toml, line 3/);
  assert.equal(await app.diagnose(example("valgrind")), "use-after-free");
});

scenario("after one visit the site works with no server, with the last site.toml seen", async ({ open, server }) => {
  const app = await open({ serviceWorkers: "allow" });
  await keepsOnly(app, FOLDER);
  server.overrides["site.toml"] = SITE;
  await reloaded(app);
  server.stop();
  await reloaded(app);
  assert.equal(await app.diagnose("project m12 was purged\n"), "io-error");
});

scenario("a new deployment replaces the old one whole", async ({ open, server, scratch }) => {
  const app = await open({ serviceWorkers: "allow" });
  await keepsOnly(app, FOLDER);
  server.root = nextDeployment(join(scratch, "next"));
  assert.deepEqual(await reloaded(app), ["next", "next"]);
  await keepsOnly(app, "assets-next");
  server.stop();
  assert.deepEqual(await reloaded(app), ["next", "next"]);
  assert.equal(await app.diagnose(example("valgrind")), "use-after-free");
});

scenario("a deployment that is only half there leaves the old one whole", async ({ open, server, scratch }) => {
  const app = await open({ serviceWorkers: "allow" });
  await keepsOnly(app, FOLDER);
  server.root = nextDeployment(join(scratch, "next"));
  server.overrides["index.html"] = readFileSync(join(DIST, "index.html"), "utf8");
  const outcome = await app.page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const next = registration.installing;
    return next && new Promise((resolve) => (next.onstatechange = () => resolve(next.state)));
  });
  assert.equal(outcome, "redundant");
  server.stop();
  assert.deepEqual(await reloaded(app), ["firstfault", ""]);
});

scenario("the downloaded single file runs from disk with the current site.toml", async ({ open, server, scratch }) => {
  server.overrides["site.toml"] = SITE;
  const hosted = await open();
  const download = hosted.page.waitForEvent("download");
  await hosted.button("as one file").click();
  const path = join(scratch, (await download).suggestedFilename());
  await (await download).saveAs(path);
  server.stop();
  const app = await open({ url: pathToFileURL(path).href });
  await shows(app.page.getByRole("banner"), /Ünï/);
  assert.equal(await app.diagnose("project m12 was purged\n"), "io-error");
});
