// A W3C WebDriver client. Playwright drives only its own builds of Firefox and WebKit; this drives the system's.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";

import { eventually } from "./patience.js";

/**
 * @typedef {object} Engine
 * @property {(port: number) => string[]} command starts its driver
 * @property {object} capabilities
 */

/** @type {Record<string, Engine>} */
const ENGINES = {
  firefox: {
    command: (port) => ["geckodriver", `--port=${port}`, "--websocket-port=0"],
    capabilities: { "moz:firefoxOptions": { binary: process.env.FIREFOX, args: ["-headless"] } },
  },
  // WebKitGTK has no headless mode.
  webkit: { command: (port) => ["xvfb-run", "--auto-servernum", "WebKitWebDriver", `--port=${port}`], capabilities: {} },
};

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

/** One browser, with one session. */
export class WebDriver {
  #address = "";

  /** @param {string} engine "firefox" or "webkit" */
  static async start(engine) {
    const { command, capabilities } = ENGINES[engine];
    const port = await freePort();
    const [program, ...options] = command(port);
    // In a process group of its own, so that the display and the browser end with it.
    const child = spawn(program, options, { stdio: "ignore", detached: true });
    await once(child, "spawn");
    child.unref();
    const driver = new WebDriver();
    driver.#address = `http://127.0.0.1:${port}`;
    process.once("exit", () => child.exitCode === null && process.kill(-Number(child.pid)));
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
    await eventually(() => driver.send("GET", "status"));
    const { sessionId } = await driver.send("POST", "session", { capabilities: { alwaysMatch: capabilities } });
    driver.#address += `/session/${sessionId}`;
    return driver;
  }

  /**
   * @param {string} method
   * @param {string} command
   * @param {object} [parameters]
   */
  async send(method, command, parameters = {}) {
    const body = method === "POST" ? JSON.stringify(parameters) : undefined;
    const headers = { "content-type": "application/json" };
    const response = await fetch(command ? `${this.#address}/${command}` : this.#address, { method, body, headers });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${command} ${body?.slice(0, 100) ?? ""}: ${value.error}: ${value.message}`);
    return value;
  }

  /**
   * Runs a function in the page, and gives its result.
   * @param {(...values: any[]) => unknown} action
   * @param {unknown[]} args
   */
  run(action, ...args) {
    return this.send("POST", "execute/sync", { script: `return (${action})(...arguments)`, args });
  }

  /**
   * Waits for an element, and gives the start of the commands on it.
   * @param {string} value
   */
  async element(value, using = "css selector") {
    const found = await eventually(() => this.send("POST", "element", { using, value }));
    return `element/${Object.values(found)[0]}`;
  }

  /**
   * Presses keys together.
   * @param {string[]} keys
   */
  press(...keys) {
    const down = keys.map((value) => ({ type: "keyDown", value }));
    const up = keys.toReversed().map((value) => ({ type: "keyUp", value }));
    return this.send("POST", "actions", { actions: [{ type: "key", id: "keyboard", actions: [...down, ...up] }] });
  }

  stop() {
    return this.send("DELETE", "");
  }
}
