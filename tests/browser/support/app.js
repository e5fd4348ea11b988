import assert from "node:assert/strict";

import { LogViewer } from "./log-viewer.js";
import { eventually } from "./patience.js";

/** The page, as a user works it. */
export class App {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    this.verdict = page.getByTestId("verdict");
    this.title = this.verdict.getByRole("heading", { level: 1 });
    this.chain = page.getByTestId("chain");
    this.alert = page.getByRole("alert").first();
    this.bar = page.getByRole("banner");
    this.notice = page.locator(".notice");
    this.startPage = page.getByRole("heading", { name: "What broke first?" });
    this.earlierJobs = page.getByRole("list", { name: "Earlier in this tab" }).getByRole("button");
    this.log = new LogViewer(page.getByTestId("log"));
  }

  async ready() {
    await this.page.getByTestId("ready").waitFor({ state: "attached" });
  }

  /** @param {string | RegExp} name */
  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** @param {string} question the label of one of the verdict's rows, such as "Next" */
  answer(question) {
    return this.verdict.locator(`[data-question="${question}"]`);
  }

  /**
   * Opens one of the views, and gives whichever is on show.
   * @param {string} name
   */
  async view(name) {
    await this.page.getByRole("tab", { name }).click();
    await this.page.getByRole("tabpanel", { name }).waitFor();
    return this.page.getByRole("tabpanel");
  }

  /** @param {string} text */
  async paste(text) {
    await this.page.evaluate((content) => navigator.clipboard.writeText(content), text);
    await this.page.keyboard.press("ControlOrMeta+V");
  }

  /** @param {string[]} paths */
  async pick(...paths) {
    await this.page.locator("input[type=file]").first().setInputFiles(paths);
  }

  /**
   * Chooses files in the Add files dialog.
   * @param {string[]} paths
   */
  async add(...paths) {
    await this.faultClass();
    await this.button("Add files").click();
    await this.page.getByRole("dialog").locator("input[type=file]").first().setInputFiles(paths);
  }

  /** The names in the log viewer's list of files. */
  fileNames() {
    return this.log.fileSwitch.locator("option").allTextContents();
  }

  back() {
    return this.#traverse(-1);
  }

  forward() {
    return this.#traverse(1);
  }

  /** @param {number} steps through the history */
  async #traverse(steps) {
    await this.page.evaluate((steps) => {
      history.go(steps);
      return new Promise((resolve) => addEventListener("popstate", () => resolve(null), { once: true }));
    }, steps);
  }

  /**
   * Drags a file in and drops it on one of the zones that appear.
   * @param {string} zone
   * @param {string} name
   * @param {string | Buffer} content
   */
  async drop(zone, name, content) {
    const dataTransfer = await this.page.evaluateHandle(
      ({ name, bytes }) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      { name, bytes: [...Buffer.from(content)] },
    );
    await this.page.locator("body").dispatchEvent("dragenter", { dataTransfer });
    await this.page.locator(".drop-zones").getByText(zone, { exact: true }).dispatchEvent("drop", { dataTransfer });
  }

  /** The primary class, or "none", once the diagnosis is finished. */
  faultClass() {
    return this.page.locator("[data-testid=verdict][data-class]").getAttribute("data-class");
  }

  /** @param {string} wanted the primary class to wait for */
  finds(wanted) {
    return eventually(async () => assert.equal(await this.faultClass(), wanted));
  }

  /**
   * Pastes a log and gives its class.
   * @param {string} text
   */
  async diagnose(text) {
    await this.paste(text);
    return this.faultClass();
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}
