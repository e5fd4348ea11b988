// What the build puts in front of these scripts.

/** wasm-bindgen's glue. */
declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  initSync(options: { module: WebAssembly.Module }): unknown;
  receive(bytes: Uint8Array, files: File[]): void;
};

/** The glue of `site/unpack`, if the other modules are packed, as in a release build. */
declare const UNPACKER: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  inflate(packed: Uint8Array, earlier: Uint8Array): Uint8Array<ArrayBuffer>;
  join(parted: Uint8Array): Uint8Array<ArrayBuffer>;
} | null;

/** The build that the service worker belongs to. */
declare const BUILD: { folder: string; assets: string[] };
