// Loads the page's code, and gives it what differs between the hosted site and the single file.
/* global UNPACKER, wasm_bindgen */
/* exported host */

const assets = /** @type {HTMLScriptElement} */ (document.currentScript).src;
const isSingleFile = !assets;
const RELOAD = "Reload the page to try again.";

/**
 * One of the site's files: fetched, or decoded from its block in the single file.
 * @param {string} name
 * @param {string} base
 * @returns {Promise<Response>}
 */
async function load(name, base) {
  const address = isSingleFile
    ? `data:;base64,${document.getElementById(name)?.textContent}`
    : new URL(name, base);
  // Assets have the build's version in their path, so only the other files can be stale.
  const response = await fetch(address, { cache: base === assets ? "default" : "no-cache" });
  if (!response.ok) throw new Error(`${name}: HTTP ${response.status}`);
  return response;
}

/** @param {string} name */
const bytesOf = async (name) => new Uint8Array(await (await load(name, assets)).arrayBuffer());

// Not compileStreaming, which needs a server that knows WASM's content type.
const unpackerStarted =
  UNPACKER &&
  bytesOf("firstfault-unpack_bg.wasm")
    .then((bytes) => WebAssembly.compile(bytes))
    .then((module) => UNPACKER({ module_or_path: module }));

/** The worker's code is packed with reference to the page's, which is unpacked first. */
let earlierCode = new Uint8Array();

/**
 * @param {string} name
 * @param {Promise<unknown>} [turn] what to wait for before unpacking it, which holds up the page
 */
async function moduleOf(name, turn) {
  if (!UNPACKER) return WebAssembly.compile(await bytesOf(name));
  const [packed] = await Promise.all([bytesOf(`${name}.packed`), unpackerStarted, turn]);
  earlierCode = UNPACKER.inflate(packed, earlierCode);
  return WebAssembly.compile(UNPACKER.join(earlierCode));
}

const pageModule = moduleOf("firstfault-page_bg.wasm");
const pageStarted = pageModule.then((module) => wasm_bindgen({ module_or_path: module }));
const pageDrawn = pageStarted.catch(() => {}).then(() => new Promise((resolve) => setTimeout(resolve, 30)));
const workerModule = moduleOf("firstfault-worker_bg.wasm", pageDrawn);
const workerScript = load("firstfault-worker.js", assets).then((response) => response.text());
const siteToml = load("site.toml", location.href).then((response) => response.text());
// Their users report a failure, but there are none if the page cannot start.
for (const loading of [workerModule, workerScript, siteToml]) loading.catch(() => {});

/**
 * An example's bytes. A deployment since this tab was opened will have moved them to another folder.
 * @param {string} name
 */
async function exampleBytes(name) {
  try {
    return await bytesOf(name);
  } catch (error) {
    if (isSingleFile) throw error;
    const page = await (await load("index.html", location.href)).text();
    const script = page.match(/<script src="([^"]+)"/)?.[1];
    if (!script) throw error;
    return (await load(name, new URL(script, location.href).href)).arrayBuffer();
  }
}

/** A service worker answers only within its own folder, unless its server allows more. */
async function keepOffline() {
  await navigator.serviceWorker.register("sw.js");
  const bare = new URL(".", location.href).pathname.slice(0, -1);
  if (!bare) return;
  const allowed = (await load("sw.js", location.href)).headers.get("Service-Worker-Allowed");
  if (allowed) await navigator.serviceWorker.register("sw.js", { scope: bare });
}

/**
 * The files within a dropped file or folder. What cannot be opened is an empty file of `unreadableType`.
 * @param {FileSystemEntry} entry
 * @param {string} unreadableType
 * @param {(path: string) => boolean} isPassedOver
 * @returns {Promise<File[]>}
 */
async function filesIn(entry, unreadableType, isPassedOver) {
  // The path may be all that tells the rank: out/rank.3/stderr.
  const path = entry.fullPath.slice(1);
  if (isPassedOver(path)) return [];
  try {
    if (entry.isFile) {
      /** @type {File} */
      const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
      // This wraps the file, and copies nothing.
      return [new File([file], path, { lastModified: file.lastModified })];
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    /** @type {FileSystemEntry[]} */
    const entries = [];
    for (let before = -1; entries.length > before; ) {
      before = entries.length;
      entries.push(...(await new Promise((resolve, reject) => reader.readEntries(resolve, reject))));
    }
    return (await Promise.all(entries.map((inner) => filesIn(inner, unreadableType, isPassedOver)))).flat();
  } catch {
    return [new File([], path, { type: unreadableType })];
  }
}

/** @param {string} why */
function giveUp(why) {
  const notice = /** @type {HTMLElement} */ (document.getElementById("loading"));
  notice.setAttribute("role", "alert");
  notice.textContent = why;
}

/** @param {unknown} error */
function whyNoStart(error) {
  if (!isSingleFile && location.protocol === "file:") {
    return "index.html works only from a web server. From a disk, open firstfault.html, which is beside it.";
  }
  const isTooOld = typeof WebAssembly === "undefined" || error instanceof WebAssembly.CompileError;
  const remedy = isTooOld ? "It needs a browser from 2023 or later, with WebAssembly on." : RELOAD;
  return `firstfault could not start (${error}). ${remedy}`;
}

/**
 * @param {Blob} file
 * @param {string} name
 */
function save(file, name) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Answers with the bytes, or with `null` if they cannot be read.
 * @param {Blob} slice
 * @param {MessagePort} port
 */
async function readForWorker(slice, port) {
  const bytes = await slice.arrayBuffer().catch(() => null);
  port.postMessage(bytes, bytes ? [bytes] : []);
}

/** The file that the worker last posted. */
let exported = new Blob();

/** What `site/src/host.rs` calls. */
const host = {
  /** @param {string} panic */
  crashed: (panic) => giveUp(`The page has hit a bug (${panic}). ${RELOAD}`),

  isSingleFile: () => isSingleFile,

  siteToml: () => siteToml,

  /** @param {string} name */
  example: async (name) => new File([await exampleBytes(name)], name),

  async startWorker() {
    const [script, module] = await Promise.all([workerScript, workerModule]);
    // A worker from a blob: URL inherits this page's policy; one from the server would not.
    const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
    worker.addEventListener("message", (event) => {
      if (!(event.data instanceof Blob)) return;
      if (event.ports.length) readForWorker(event.data, event.ports[0]);
      else exported = event.data;
      event.stopImmediatePropagation();
    });
    worker.postMessage(module);
    return worker;
  },

  /**
   * The files of a paste or a drop. Text becomes a file, without passing through WASM.
   * @param {DataTransfer} transfer
   * @param {string} textName
   * @returns {Promise<File[]>}
   * @param {string} unreadableType
   * @param {(path: string) => boolean} isPassedOver
   */
  async filesOf(transfer, textName, unreadableType, isPassedOver) {
    const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
    if (entries.some((entry) => entry.isDirectory)) {
      return (await Promise.all(entries.map((entry) => filesIn(entry, unreadableType, isPassedOver)))).flat();
    }
    const files = [...transfer.files];
    // Office programs copy a picture of the text along with it.
    const text = files.every(({ type }) => type.startsWith("image/")) ? transfer.getData("text/plain") : "";
    return text || !files.length ? [new File([text], textName)] : files;
  },

  /** @param {string} text */
  async copy(text) {
    if (navigator.clipboard) return navigator.clipboard.writeText(text);
    // A page served by plain http has only the old way.
    /** @param {ClipboardEvent} event */
    const fill = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill, { once: true });
    if (!document.execCommand("copy")) throw new Error("the browser refused");
  },

  /** @param {string} name */
  saveExport(name) {
    save(exported, name);
    exported = new Blob();
  },

  /** Saves the single file, with the `site.toml` that is in force now. */
  async downloadSingleFile() {
    const html = await (await load("firstfault.html", location.href)).text();
    const bytes = new TextEncoder().encode(await siteToml.catch(() => ""));
    const toml = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    const current = html.replace(/(id="site\.toml">)[^<]*/, `$1${toml}`);
    save(new Blob([current], { type: "text/html" }), "firstfault.html");
  },

  /** Called once the page is ready, so that filling the offline cache does not delay it. */
  keepOffline() {
    // Plain http has no service workers, and private windows may refuse one. The page works without.
    if (!isSingleFile) keepOffline().catch(() => {});
  },
};

pageStarted.catch((error) => giveUp(whyNoStart(error)));
