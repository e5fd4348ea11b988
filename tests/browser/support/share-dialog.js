import { readFileSync } from "node:fs";

/** The Share dialog, as a user works it. */
export class ShareDialog {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    this.root = page.getByRole("dialog", { name: "Share this diagnosis" });
    this.preview = this.root.getByTestId("share-preview");
    this.words = this.root.getByLabel("More words to redact");
    this.note = this.root.getByLabel("Note");
  }

  /** @param {import("./app.js").App} app */
  static async open(app) {
    await app.button("Share").click();
    const dialog = new ShareDialog(app.page);
    await dialog.link();
    return dialog;
  }

  /** @param {string} id */
  async #settled(id) {
    await this.root.locator(".share[aria-busy=false]").waitFor();
    return this.root.getByTestId(id).inputValue();
  }

  link() {
    return this.#settled("share-link");
  }

  markdown() {
    return this.#settled("share-markdown");
  }

  /** @param {string} word */
  async clickInPreview(word) {
    await this.link();
    await this.preview.getByText(word, { exact: true }).first().click();
  }

  /**
   * Presses a download button and gives the file's text.
   * @param {string} name
   */
  async download(name) {
    const download = this.page.waitForEvent("download", { timeout: 120_000 });
    await this.root.getByRole("button", { name }).click();
    return readFileSync(await (await download).path(), "utf8");
  }
}
