import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const DIST = fileURLToPath(new URL("../../../dist", import.meta.url));
const BASE = "/some/group/";
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** Serves a built site from a sub-path, as the plainest static host would. */
export class Server {
  /** The folder that is deployed. */
  root = DIST;
  /** @type {Record<string, string>} files that replace the folder's */
  overrides = {};
  /** @type {Record<string, string>} sent with every file */
  headers = {};
  /** @type {string[]} every path asked for */
  requests = [];
  url = "";

  #http = createServer((request, response) => {
    const path = request.url ?? "";
    this.requests.push(path);
    const name = path.slice(BASE.length) || "index.html";
    const file = join(this.root, name);
    const exists = path.startsWith(BASE) && existsSync(file) && statSync(file).isFile();
    const body = this.overrides[name] ?? (exists ? readFileSync(file) : null);
    response.writeHead(body === null ? 404 : 200, { "content-type": TYPES[extname(name)] ?? "text/plain", ...this.headers });
    response.end(body ?? "");
  });

  static async start() {
    const server = new Server();
    await new Promise((resolve) => server.#http.listen(0, "127.0.0.1", () => resolve(null)));
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.#http.address());
    server.url = `http://127.0.0.1:${port}${BASE}`;
    return server;
  }

  stop() {
    this.#http.close();
    this.#http.closeAllConnections();
  }
}
