// What the build puts in front of these scripts.

/** wasm-bindgen's glue. */
declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  initSync(options: { module: WebAssembly.Module }): unknown;
  receive(bytes: Uint8Array, files: File[]): void;
};

/** The build that the service worker belongs to. */
declare const BUILD: { folder: string; assets: string[] };

/** Whether the WASM modules are LZMA-compressed, as in a release build. */
declare const IS_PACKED: boolean;

/** The glue of site/unpack. */
declare const unpacker: {
  (options: { module_or_path: Promise<Uint8Array> }): Promise<unknown>;
  unpack(packed: Uint8Array, dictionary?: Uint8Array): Uint8Array<ArrayBuffer>;
};
