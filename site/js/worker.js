// What the worker's Rust cannot do for itself. It is appended to wasm-bindgen's glue, and the two are run
// from one blob: URL, so that the page's Content-Security-Policy binds them.
/* global wasm_bindgen */
/* exported post, handOver, takeMessages, ChunkReader */

const CHUNK_BYTES = 1 << 20;

/**
 * @param {number} id
 * @param {number} tag
 * @param {Uint8Array} bytes a view of WASM's memory
 */
function post(id, tag, bytes) {
  self.postMessage([id, tag, bytes.slice()]);
}

/**
 * Gives the page a file to save. A blob: URL made here would be of no use to a page opened from a disk.
 * @param {Blob} file
 */
function handOver(file) {
  self.postMessage(file);
}

/**
 * A bare string tells the page that this worker is beyond use.
 * @param {string} reason
 */
function die(reason) {
  self.postMessage(reason);
}

/**
 * Resolves once the messages that are waiting have been handled. A timer would be throttled in a hidden tab.
 * @returns {Promise<void>}
 */
function takeMessages() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

class ChunkReader {
  /**
   * @param {Blob} file
   * @param {number} start
   * @param {number} end
   */
  constructor(file, start, end) {
    const stream = file.slice(start, end).stream();
    this.buffer = new ArrayBuffer(Math.max(1, Math.min(CHUNK_BYTES, end - start)));
    // Safari has no byte streams, and allocates each chunk.
    this.reader = "ReadableStreamBYOBReader" in self ? stream.getReader({ mode: "byob" }) : stream.getReader();
  }

  /** @returns {Promise<Uint8Array | undefined>} the next chunk, valid until the next call */
  async read() {
    const { value, done } = await this.reader.read(new Uint8Array(this.buffer));
    if (done) return undefined;
    this.buffer = value.buffer;
    return value;
  }

  close() {
    this.reader.cancel().catch(() => {});
  }
}

self.addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  die(String(event.reason));
});
self.addEventListener("error", (event) => {
  event.preventDefault();
  die(event.message);
});
self.addEventListener("message", (event) => {
  const { data } = /** @type {MessageEvent} */ (event);
  if (data instanceof WebAssembly.Module) wasm_bindgen.initSync({ module: data });
  else wasm_bindgen.receive(data[0], data[1]);
});
