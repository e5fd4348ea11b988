import { setTimeout as sleep } from "node:timers/promises";

export const PATIENCE_MS = 30_000;

/**
 * Retries `check` until it stops throwing, and gives its result.
 * @template T
 * @param {() => Promise<T>} check
 */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; ) {
    try {
      return await check();
    } catch {
      await sleep(50);
    }
  }
  return check();
}
