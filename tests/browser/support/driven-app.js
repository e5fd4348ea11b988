import assert from "node:assert/strict";

import { eventually } from "./patience.js";

/** WebDriver's codes for keys. */
export const KEYS = { end: "\uE010", command: process.platform === "darwin" ? "\uE03D" : "\uE009" };

/** The page, as a user works it in a browser that WebDriver drives. */
export class DrivenApp {
  /** @param {import("./webdriver.js").WebDriver} driver */
  constructor(driver) {
    this.driver = driver;
  }

  /** @param {string} url */
  async open(url) {
    // Otherwise an address that differs only after its # would not load the page again.
    await this.driver.send("POST", "url", { url: "about:blank" });
    await this.driver.send("POST", "url", { url });
    await this.driver.element("[data-testid=ready]");
  }

  /**
   * Copies the text from a scratch field, since a script may not fill the clipboard, and pastes it.
   * @param {string} text
   */
  async paste(text) {
    await this.driver.run((value) => {
      const field = document.body.appendChild(Object.assign(document.createElement("textarea"), { id: "scratch", value }));
      field.focus();
      field.select();
    }, text);
    await this.driver.press(KEYS.command, "c");
    await this.driver.run(() => document.getElementById("scratch")?.remove());
    await this.driver.press(KEYS.command, "v");
  }

  /** @param {string} path */
  pick(path, input = "input[type=file]") {
    return this.type(input, path);
  }

  /**
   * @param {string} selector
   * @param {string} text
   */
  async type(selector, text) {
    await this.driver.send("POST", `${await this.driver.element(selector)}/value`, { text });
  }

  /** @param {string} name a button's */
  async click(name) {
    const button = await this.driver.element(`//button[normalize-space()="${name}" or @aria-label="${name}"]`, "xpath");
    await this.driver.send("POST", `${button}/click`);
  }

  /** @param {string} wanted the primary class */
  async finds(wanted) {
    const found = () => this.driver.run(() => document.querySelector("[data-testid=verdict]")?.getAttribute("data-class"));
    await eventually(async () => assert.equal(await found(), wanted));
  }

  /**
   * Waits until an element's text or value matches, and gives it.
   * @param {string} selector
   * @param {RegExp} pattern
   * @returns {Promise<string>}
   */
  shows(selector, pattern) {
    return eventually(async () => {
      const text = await this.driver.run((selector) => {
        const element = document.querySelector(selector);
        return element.value ?? element.innerText;
      }, selector);
      assert.match(text, pattern);
      return text;
    });
  }
}
