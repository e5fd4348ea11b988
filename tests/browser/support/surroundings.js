import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

import { Server } from "./server.js";

/**
 * What a test has to itself, whichever browser it drives.
 * @typedef {object} Surroundings
 * @property {Server} server
 * @property {(name: string, content: string | Buffer) => string} file writes a scratch file and gives its path
 * @property {string} scratch the scratch folder
 */

/**
 * @param {import("node:test").TestContext} t
 * @returns {Promise<Surroundings>}
 */
export async function surroundings(t) {
  const server = await Server.start();
  const scratch = mkdtempSync(join(tmpdir(), "firstfault-"));
  t.after(() => {
    server.stop();
    rmSync(scratch, { recursive: true });
  });
  return {
    server,
    scratch,
    file(name, content) {
      const path = join(scratch, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
      return path;
    },
  };
}

/**
 * The text of one of the start page's examples.
 * @param {string} name
 */
export const example = (name) => readFileSync(new URL(`../../../site/examples/${name}.log`, import.meta.url), "utf8");
