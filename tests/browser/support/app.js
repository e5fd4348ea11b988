import { LogViewer } from "./log-viewer.js";

/** The page, as a user works it. */
export class App {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    this.verdict = page.getByTestId("verdict");
    this.title = this.verdict.getByRole("heading", { level: 1 });
    this.chain = page.getByTestId("chain");
    this.alert = page.getByRole("alert").first();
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
