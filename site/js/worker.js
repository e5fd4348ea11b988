// What the worker's Rust cannot do for itself. It is appended to wasm-bindgen's glue, and the two are run
// from one blob: URL, so that the page's Content-Security-Policy binds them.
/* global wasm_bindgen */
/* exported post, handOver, takeMessages, ChunkReader */

/** What WASM is given at a time. Few enough to stay in the processor's cache. */
const CHUNK_BYTES = 1 << 20;
/** What the browser is asked for at a time. Each request has a cost of its own. */
const SLICE_BYTES = 8 << 20;
const SLICES_IN_FLIGHT = 3;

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

/**
 * A large slice's bytes, by way of the page. To receive them from the browser takes a thread as long as to scan
 * them, and the page's is idle.
 * @param {Blob} slice
 * @returns {Promise<ArrayBuffer>}
 */
function readByPage(slice) {
  return new Promise((resolve, reject) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => {
      port1.close();
      (data ? resolve : reject)(data);
    };
    self.postMessage(slice, { transfer: [port2] });
  });
}

/**
 * Reads a stretch of a file as slices, a few ahead of their use: one at a time would leave the worker waiting.
 * Not a stream(), which WebKit has read into memory as fast as it could, and failed on past 4 GB.
 */
class ChunkReader {
  /** @type {Promise<ArrayBuffer>[]} */
  #inFlight = [];
  /** What is left of the slice in use. */
  #rest = new Uint8Array();
  /** It starts small, since many reads want only a file's first lines. */
  #sliceBytes = CHUNK_BYTES;

  /**
   * @param {Blob} file
   * @param {number} start
   * @param {number} end
   */
  constructor(file, start, end) {
    this.file = file;
    this.offset = start;
    this.end = end;
    this.#askForSlice();
  }

  #askForSlice() {
    const end = Math.min(this.offset + this.#sliceBytes, this.end);
    if (this.offset >= end) return;
    const part = this.file.slice(this.offset, end);
    const slice = part.size > CHUNK_BYTES ? readByPage(part) : part.arrayBuffer();
    // Its failure counts when it is read, and it may never be.
    slice.catch(() => {});
    this.#inFlight.push(slice);
    this.offset = end;
    this.#sliceBytes = Math.min(2 * this.#sliceBytes, SLICE_BYTES);
  }

  /** @returns {Promise<Uint8Array | undefined>} the next chunk */
  async read() {
    if (!this.#rest.length) {
      const slice = await this.#inFlight.shift();
      if (!slice) return undefined;
      this.#rest = new Uint8Array(slice);
      this.#askForSlice();
      if (this.#inFlight.length < SLICES_IN_FLIGHT) this.#askForSlice();
    }
    const chunk = this.#rest.subarray(0, CHUNK_BYTES);
    this.#rest = this.#rest.subarray(CHUNK_BYTES);
    return chunk;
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
