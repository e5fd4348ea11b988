// Logs that the tests make for themselves.

export const CRASH = [
  "*** Process received signal ***",
  "Signal: Segmentation fault (11)",
  "Signal code: Address not mapped (1)",
  "Failing at address: 0x18",
  "[ 0] /lib64/libc.so.6(+0x3c050)[0x7fa519854050]",
  "[ 1] ./flow(refine_cell+0x45)[0x4211ee]",
  "[ 2] ./flow(main+0xd8)[0x40145b]",
  "*** End of error message ***",
].map((line) => `[node17:40412] ${line}\n`);

/**
 * Ordinary output in which each line gives its own number, with a crash from line `crashAt`.
 * @param {number} count
 * @param {number} crashAt
 */
export function numbered(count, crashAt) {
  const lines = Array.from({ length: count }, (_, index) => `step ${index + 1} é done\n`);
  lines.splice(crashAt - 1, CRASH.length, ...CRASH);
  return lines.join("");
}

/**
 * Four ranks that take turns, each line giving its own number. Rank 2 then crashes.
 * @param {number} count
 */
export function fourRanks(count) {
  const lines = Array.from({ length: count }, (_, index) => `${index % 4}: step ${index + 1} done\n`);
  return [...lines, ...CRASH.map((line) => `2: ${line}`)].join("");
}
