/** The log viewer, as a user works it. */
export class LogViewer {
  /** @param {import("playwright-core").Locator} root */
  constructor(root) {
    this.root = root;
    this.frame = root.getByRole("group", { name: "Lines of the log" });
    this.searchField = root.getByRole("searchbox");
    this.tally = root.locator(".log-tally");
    this.processField = root.getByLabel("Show only this rank or pid");
    this.fileSwitch = root.getByRole("combobox", { name: "File" });
    this.notice = root.locator(".log-notice");
    this.gaps = root.locator(".log-gap");
    this.overview = root.locator(".log-overview");
  }

  /** @param {number} number */
  line(number) {
    return this.root.locator(`[data-line="${number}"] .log-text`);
  }

  /** The rows within the frame, as a user would see them. */
  inSight() {
    return this.frame.evaluate((frame) => {
      const box = frame.getBoundingClientRect();
      const rows = [.../** @type {NodeListOf<HTMLElement>} */ (frame.querySelectorAll("[data-line]"))];
      return rows
        .filter((row) => row.getBoundingClientRect().bottom > box.top && row.getBoundingClientRect().top < box.bottom)
        .map((row) => ({
          number: Number(row.dataset.line),
          text: row.lastElementChild?.textContent ?? "",
          role: row.dataset.role,
          selected: row.classList.contains("selected"),
          top: row.getBoundingClientRect().top - box.top,
        }));
    });
  }

  /**
   * Waits until a line with this text is within the frame, and gives its row.
   * @param {string} text
   */
  async sees(text) {
    for (let tries = 0; tries < 600; tries++) {
      const row = (await this.inSight()).find((row) => row.text.includes(text));
      if (row) return row;
      await this.root.page().waitForTimeout(50);
    }
    throw new Error(`"${text}" is not in sight: ${JSON.stringify((await this.inSight()).slice(0, 3))}`);
  }

  /** Whether the current search match is wholly within the frame. */
  showsMatch() {
    return this.frame.evaluate((frame) => {
      const box = frame.getBoundingClientRect();
      const mark = frame.querySelector(".current mark")?.getBoundingClientRect();
      return !!mark && mark.left >= box.left && mark.right <= box.right && mark.top >= box.top && mark.bottom <= box.bottom;
    });
  }

  /** @param {number} share of the scroll bar's travel, from 0 to 1 */
  async dragScrollBar(share) {
    await this.frame.evaluate((frame, share) => frame.scrollTo(0, share * (frame.scrollHeight - frame.clientHeight)), share);
  }
}
