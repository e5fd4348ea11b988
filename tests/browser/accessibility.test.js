import assert from "node:assert/strict";
import axe from "axe-core";

import { example, scenario, shows } from "./support/harness.js";

/**
 * @param {import("./support/app.js").App} app
 * @param {string} state
 */
async function assertAccessible({ page }, state) {
  await page.evaluate(axe.source);
  /** @type {axe.AxeResults} */
  const { violations } = await page.evaluate("axe.run({ runOnly: ['wcag2a', 'wcag2aa'] })");
  assert.deepEqual(violations.map(({ id, nodes }) => `${state}: ${id} at ${nodes[0].target}`), []);
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${state} scrolls sideways`);
}

for (const [colorScheme, width] of /** @type {const} */ ([["light", 390], ["dark", 1440]])) {
  scenario(`the page meets WCAG AA: ${colorScheme}, ${width} px`, async ({ open }) => {
    const app = await open({ colorScheme, viewport: { width, height: 900 } });
    await assertAccessible(app, "the start page");
    await app.diagnose(example("torchrun"));
    await assertAccessible(app, "a result");
    await app.page.keyboard.press("n");
    await app.button("Evidence only").click();
    await app.log.searchField.fill("rank");
    await shows(app.log.tally, / of /);
    await assertAccessible(app, "a consequence, with a search");
    await app.button("Add files").click();
    await assertAccessible(app, "a dialog");
  });

  scenario(`the views meet WCAG AA: ${colorScheme}, ${width} px`, async ({ open }) => {
    const app = await open({ colorScheme, viewport: { width, height: 900 } });
    const shown = {
      valgrind: ["Stack", "Memory"],
      "synthetic-many-ranks": ["Ranks", "Codes"],
      "synthetic-memory-map": ["Memory", "Environment"],
      "compute-sanitizer": ["GPU"],
      "blow-up": ["Progress"],
      stall: ["Progress"],
    };
    for (const [name, views] of Object.entries(shown)) {
      await app.diagnose(example(name));
      for (const view of views) {
        await app.view(view);
        await assertAccessible(app, `${view} of ${name}`);
      }
      await app.button("New log").click();
    }
    await app.button("Catalogue").click();
    const catalogue = app.page.getByRole("dialog", { name: "Catalogue" });
    await shows(catalogue, /SIGSEGV/);
    await assertAccessible(app, "the catalogue");
    await catalogue.getByRole("searchbox").fill("ERROR: Lost atoms: original 64 current 61");
    await shows(catalogue, /Why/);
    await assertAccessible(app, "an article");
  });
}

for (const width of [320, 390, 720]) {
  scenario(`the bar holds a group's long name and labelled buttons in ${width} px`, async ({ open, server }) => {
    const name = "Centre for Computational Ocean and Atmosphere Research, Northern Campus";
    server.overrides["site.toml"] = `name = "${name}"\nsupport_url = "https://example.org/help"`;
    const app = await open({ viewport: { width, height: 800 } });
    await app.diagnose(example("valgrind"));
    await app.paste(example("torchrun"));
    await app.notice.waitFor();
    await assertAccessible(app, "a second job");
    await shows(app.button("New log"), /New log/);
    const group = await app.bar.getByText(name).boundingBox();
    assert(group && group.width > 60 && group.x + group.width < width, "the name is out of sight");
    await app.button("New log").click();
    await assertAccessible(app, "the earlier jobs");
  });
}
