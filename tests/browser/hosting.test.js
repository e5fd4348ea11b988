import assert from "node:assert/strict";
import { cpSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { eventually, example, scenario, shows } from "./support/harness.js";
import { DIST, Server } from "./support/server.js";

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

/**
 * Runs `steps` with a host at the server's address that refuses some files, or never answers for them.
 * @param {Server} server
 * @param {Record<string, number | "never">} answers by file name; they may be changed meanwhile
 * @param {() => Promise<void>} steps
 */
async function withAwkwardHost(server, answers, steps) {
  const files = await Server.start();
  server.stop();
  const host = createServer(async (request, response) => {
    const answer = answers[request.url?.split("/").at(-1) || "index.html"];
    if (answer === "never") return;
    if (answer) return void response.writeHead(answer).end();
    const file = await fetch(new URL(request.url ?? "", files.url)).catch(() => Response.error());
    const body = await file.arrayBuffer().catch(() => new ArrayBuffer(0));
    response.writeHead(file.status || 502, { "content-type": file.headers.get("content-type") ?? "" });
    response.end(Buffer.from(body));
  });
  await new Promise((resolve) => host.listen(Number(new URL(server.url).port), "127.0.0.1", () => resolve(null)));
  try {
    await steps();
  } finally {
    host.close();
    host.closeAllConnections();
    files.stop();
  }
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

scenario("where the server allows, the address without its last slash works offline", async ({ open, server }) => {
  const bare = server.url.slice(0, -1);
  server.headers["service-worker-allowed"] = new URL(bare).pathname;
  const app = await open({ serviceWorkers: "allow" });
  await keepsOnly(app, FOLDER);
  /** @param {string} scope */
  const stateOf = async (scope) => (await navigator.serviceWorker.getRegistration(scope))?.active?.state;
  await eventually(async () => assert.equal(await app.page.evaluate(stateOf, bare), "activated"));
  server.stop();
  await app.page.goto(`${bare}#known/vasp-zbrent`);
  await app.ready();
  assert.equal(app.page.url(), `${server.url}#known/vasp-zbrent`);
});

for (const serviceWorkers of /** @type {const} */ (["allow", "block"])) {
  const name = `a tab left open across a deployment still loads examples (service workers: ${serviceWorkers})`;
  scenario(name, async ({ open, server, scratch }) => {
    const app = await open({ serviceWorkers });
    if (serviceWorkers === "allow") await keepsOnly(app, FOLDER);
    server.root = nextDeployment(join(scratch, "next"));
    if (serviceWorkers === "allow") {
      await app.page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
      await keepsOnly(app, "assets-next");
    }
    await app.button(/A block is used after it was freed/).click();
    assert.equal(await app.faultClass(), "use-after-free");
  });
}

scenario("a deleted site.toml is no longer in force, offline either", async ({ open, server, scratch }) => {
  server.root = join(scratch, "site");
  cpSync(DIST, server.root, { recursive: true });
  writeFileSync(join(server.root, "site.toml"), SITE);
  const app = await open({ serviceWorkers: "allow" });
  await keepsOnly(app, FOLDER);
  rmSync(join(server.root, "site.toml"));
  await reloaded(app);
  await shows(app.alert, /site\.toml could not be loaded.*404/);
  server.stop();
  await reloaded(app);
  assert.doesNotMatch(await app.page.getByRole("banner").innerText(), /Ünï/);
});

scenario("a site with no site.toml is still kept for use offline", async ({ open, server, scratch }) => {
  server.root = nextDeployment(join(scratch, "next"));
  rmSync(join(server.root, "site.toml"));
  const app = await open({ serviceWorkers: "allow" });
  await keepsOnly(app, "assets-next");
  server.stop();
  assert.deepEqual(await reloaded(app), ["next", "next"]);
});

scenario("with no site.toml, a connection that hangs does not hold up the page", async ({ open, server }) => {
  /** @type {Record<string, number | "never">} */
  const answers = { "site.toml": 404 };
  await withAwkwardHost(server, answers, async () => {
    const app = await open({ serviceWorkers: "allow" });
    await keepsOnly(app, FOLDER);
    answers["site.toml"] = "never";
    await reloaded(app);
    await shows(app.alert, /site\.toml could not be loaded.*404/);
  });
});

scenario("a host that answers 403 for a missing site.toml is kept for use offline", async ({ open, server }) => {
  await withAwkwardHost(server, { "site.toml": 403 }, async () => {
    await keepsOnly(await open({ serviceWorkers: "allow" }), FOLDER);
  });
});

scenario("a 403 ends a site.toml, unless the whole site is refused", async ({ open, server }) => {
  server.overrides["site.toml"] = SITE;
  const app = await open({ serviceWorkers: "allow" });
  await keepsOnly(app, FOLDER);
  /** @type {Record<string, number>} */
  const answers = { "site.toml": 403, "index.html": 403 };
  await withAwkwardHost(server, answers, async () => {
    await reloaded(app);
    await shows(app.bar, /Ünï/);
    delete answers["index.html"];
    await reloaded(app);
    await shows(app.alert, /site\.toml could not be loaded.*403/);
    assert.doesNotMatch(await app.bar.innerText(), /Ünï/);
  });
});

scenario("index.html from disk points to the single file", async ({ open }) => {
  const app = await open();
  await app.page.goto(pathToFileURL(join(DIST, "index.html")).href);
  await shows(app.alert, /^index\.html works only from a web server\. From a disk, open firstfault\.html/);
});

scenario("a missing asset is not blamed on the browser", async ({ open, server, scratch }) => {
  const app = await open();
  server.root = nextDeployment(join(scratch, "next"));
  const assets = join(server.root, "assets-next");
  // A release build packs it.
  rmSync(join(assets, readdirSync(assets).find((name) => name.startsWith("firstfault-page_bg.wasm")) ?? ""));
  await app.page.reload();
  await shows(app.alert, /HTTP 404\)\. Reload the page to try again\.$/);
});
