// Large synthetic logs: shapes that real jobs have, and inputs that push on each limit.
import { closeSync, openSync, readFileSync, readdirSync, writeSync } from "node:fs";
import { gzipSync } from "node:zlib";

/**
 * @typedef {object} Shape
 * @property {(n: number) => string | Buffer} piece the nth piece of the bulk
 * @property {string} [fault] written once, part of the way through
 * @property {number} [at] how far through; the end unless given
 * @property {number} [pieces] how many pieces, where the size does not decide
 * @property {number} [share] how much of the usual size it gets
 * @property {string} [head]
 */

/** @param {number} n */
const noise = (n) => ((n * 2654435761) % 1000003) / 1000003;

/** @param {number} n */
const word = (n) => n.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[+digit]);

const CASES = readdirSync("tests/cases")
  .filter((name) => name.endsWith(".log"))
  .map((name) => readFileSync(`tests/cases/${name}`));

/** @type {Record<string, Shape>} */
export const SHAPES = {
  needle: {
    piece: (n) =>
      `cycle ${n} time ${(n * 2.5e-5).toExponential(5)} dt ${noise(n).toExponential(3)} limited by zone ${n % 9001}\n` +
      `  CG converged in ${n % 57} iterations, relative error ${(noise(n + 1) * 1e-9).toExponential(4)} (default bound)\n` +
      `${n} ${(noise(n + 2) * 900).toFixed(6)} ${(noise(n + 3) * -4e4).toFixed(6)} ${noise(n + 4).toFixed(8)}\n`,
    fault: "[c12:51210] Signal: Segmentation fault (11)\n[c12:51210] Failing at address: 0x20\n[c12:51210] [ 1] ./hydro(remap+0x45)[0x4211ee]\n",
    at: 0.6,
  },
  trace: {
    piece: (n) =>
      [`hipMemcpyAsync ( 0x7f21${n % 9973}, 0x7f22, 4096, hipMemcpyHostToDevice, stream:0x5 )`, "hipMemcpyAsync: Returned hipSuccess : ", `ShaderName : _Z6phase${n % 7}Pfi`, "hipGetLastError (  )"]
        .map((text, row) => `:3:hip_memory.cpp           :${400 + row} : ${1e9 + 4 * n + row} us: [pid:7110 tid:0x7f5f] ${text}\n`)
        .join(""),
    fault: "Memory access fault by GPU node-3 (Agent handle: 0x55) on address 0x7f2100000000. Reason: Unknown.\n",
  },
  storm: {
    piece: (rank) =>
      [
        "forrtl: error (78): process killed (SIGTERM)",
        "Image              PC                Routine            Line        Source",
        "libmpi.so.12.0.0   00002B51A0C41F20  PMPI_Barrier          Unknown  Unknown",
        `atmos.x            00000000005A11C4  sync_fields_              ${200 + (rank % 4)}  sync.f90`,
        "atmos.x            0000000000411E02  MAIN__                     88  atmos.f90",
      ]
        .map((row) => `${String(rank + 1).padStart(7)}: ${row}\n`)
        .join(""),
    fault: "      0: forrtl: severe (71): integer divide by zero\n",
    at: 0.5,
  },
  flood: {
    piece: (n) =>
      [
        "Invalid __global__ read of size 8 bytes",
        "    at stencil(const double *, double *, int)+0x2c0 in stencil.cu:44",
        `    by thread (${n % 128},0,0) in block (${900 + (n >> 7)},0,0)`,
        `    Address 0x${(0x7f1000800000 + 8 * n).toString(16)} is out of bounds`,
        "    Saved host backtrace up to driver entry point at kernel launch time",
        "        Host Frame: sweep(Field&) [0x91f4] in heat",
        "",
      ]
        .map((row) => `========= ${row}\n`)
        .join(""),
  },
  "needle, in colour": {
    piece: (n) => `\x1b[32m2026-03-04 05:06:07.${100 + (n % 900)}\x1b[0m | \x1b[1mINFO\x1b[0m | step ${n} loss ${noise(n).toFixed(5)} lr 3.0e-4 norm ${noise(n + 1).toFixed(4)}\n`,
    fault: "free(): invalid pointer\n",
    at: 0.6,
  },
  "storm, Python": {
    piece: (rank) =>
      [
        "Traceback (most recent call last):",
        ...["train", "engine", "module", "parallel", "reducer"].flatMap((name, depth) => [`  File "/opt/venv/lib/python3.11/site-packages/learn/${name}.py", line ${310 + depth}, in step`, "    return self.step(*args, **kwargs)"]),
        `RuntimeError: Connection closed by peer [10.0.${rank % 200}.7]:${20000 + (rank % 9000)}`,
      ]
        .map((row) => `[rank${rank}]: ${row}\n`)
        .join(""),
  },
  "storm, with random addresses": {
    piece: (n) =>
      [
        "*** Process received signal ***",
        "Signal: Segmentation fault (11)",
        ...[0, 1, 2, 3, 4, 5, 6, 7].map((depth) => `[ ${depth}] /opt/apps/lib/libwave.so.3(_ZN4Wave5step${depth}Ei+0x45)[0x${(0x7f0000000045 + 4096 * (n + depth)).toString(16)}]`),
        "*** End of error message ***",
      ]
        .map((row) => `[nid${n >> 6}:${10000 + (n % 50000)}] ${row}\n`)
        .join(""),
  },
  "flood, of one-line asserts": {
    piece: (n) => `/src/ops/indexing.cu:912: gather_rows: block: [${n >> 7},0,0], thread: [${n % 128},0,0] Assertion \`row < rows\` failed.\n`,
  },
  'healthy, with "error" on every line': {
    piece: (n) => `step ${n}: relative error ${noise(n).toExponential(4)}, max error = ${noise(n + 1).toFixed(6)}, Error estimate: ${n % 31}e-7\n`,
  },
  "every test case, repeated": { piece: (n) => CASES[n % CASES.length] },
  "messages that all differ": { piece: (n) => `CUDA error: bad ${word(n)} at f.cu:3\n`, share: 0.1 },
};

const LAST = "\nfree(): invalid pointer\n";
const ZEROS = gzipSync(Buffer.alloc(64 << 20, "0\n"));

/** @type {Record<string, Shape>} */
export const HOSTILE = {
  "one 500 MB line": { piece: () => "0123456789".repeat(1e5), pieces: 500, fault: LAST },
  "a million distinct errors": { piece: (n) => `==7== Invalid read of size 4\n==7==    at 0x10: f${n} (a.c:${n})\n`, pieces: 1e6, fault: LAST },
  "100,000 errors in distinct words": { piece: (n) => `CUDA error: bad ${word(n)} at f.cu:3\n`, pieces: 1e5, fault: LAST },
  "a 100,000-frame recursion": { head: "Program received signal SIGSEGV, Segmentation fault.\n", piece: (n) => `#${n} 0x4011 in descend (n=${n}) at tree.c:9\n`, pieces: 1e5 },
  "a million open reports": { piece: (n) => `==${n + 1}== Invalid read of size 4\n`, pieces: 1e6 },
  "rank 4294967295": { piece: () => "srun: error: n1: tasks 0-4294967295: Killed\n[rank4294967295]: free(): invalid pointer\n", pieces: 1 },
  "a deeply nested name": { piece: () => `Error: signal 11:\n./a(_Z1fI${"1AI".repeat(4000)}i${"E".repeat(4000)}Ev+0x1)[0x401]\n`, pieces: 1 },
  "a gzip bomb of 64 GB": { piece: () => ZEROS, pieces: 1000 },
  "distinct stacks of 10 kB names": {
    piece: (n) =>
      (n % 100 ? "" : `\n==${n + 1}==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x60 at pc 0x4 bp 0x7 sp 0x7\n`) +
      `    #${n % 100} 0x4011 in void f${n}<${"Kokkos::View<int>, ".repeat(520)}int>(int) /src/a.cpp:${(n % 100) + 1}\n`,
    pieces: 2e4,
  },
  "200 such stacks, interleaved": {
    piece: (n) => `==${(n % 200) + 1}== ${n < 200 ? "Invalid read of size 4" : `   by 0x10: f${Math.floor(n / 200)}<${"Kokkos::View<int>, ".repeat(520)}int>() (a.c:1)`}\n`,
    pieces: 4e4,
  },
  "300,000 even ranks, descending": { piece: (n) => `${6e5 - 2 * n}: free(): invalid pointer\n`, pieces: 3e5 },
};

/**
 * @param {string} path
 * @param {Shape} shape
 * @param {number} bytes
 */
export function write(path, { piece, fault = "", at = 1, pieces, head = "" }, bytes) {
  const file = openSync(path, "w");
  let [written, n, pending] = [writeSync(file, head), 0, fault];
  while (pieces ? n < pieces : written < bytes) {
    const batch = Array.from({ length: Math.min(200, (pieces ?? Infinity) - n) }, () => piece(n++));
    for (const part of typeof batch[0] === "string" ? [Buffer.from(batch.join(""))] : batch) written += writeSync(file, Buffer.from(part));
    if (!pieces && written >= at * bytes) [written, pending] = [written + writeSync(file, pending), ""];
  }
  writeSync(file, pending);
  closeSync(file);
}
