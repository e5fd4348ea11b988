/**
 * A flight-recorder dump of a job in which `absent` never made the fourth all-reduce.
 * @param {number} rank
 * @param {number} size
 * @param {number} absent
 */
export function dump(rank, size, absent) {
  const entries = Array.from({ length: rank === absent ? 3 : 4 }, (_, index) => ({
    record_id: index,
    pg_id: 0,
    process_group: ["0", "default_pg"],
    collective_seq_id: index + 1,
    p2p_seq_id: 0,
    profiling_name: "nccl:all_reduce",
    input_sizes: [[4, 8]],
    input_dtypes: ["Float"],
    state: index < 3 ? "completed" : "scheduled",
    frames: [{ name: "step", filename: "/home/okonkwo/moonshot/train.py", line: 40 + index }],
  }));
  const ranks = `[${Array.from({ length: size }, (_, member) => member).join(", ")}]`;
  const counters = { last_enqueued_collective: entries.length, last_completed_collective: 3 };
  return { version: "2.10", pg_config: { 0: { ranks } }, pg_status: { 0: counters }, entries };
}

/** @param {unknown} value text, whole numbers, and lists and objects of those */
export function pickle(value) {
  return Buffer.concat([Buffer.from([0x80, 2]), instructions(value), Buffer.from(".")]);
}

/**
 * @param {unknown} value
 * @returns {Buffer}
 */
function instructions(value) {
  if (typeof value === "number") return withNumber("J", value);
  if (typeof value === "string") return Buffer.concat([withNumber("X", Buffer.byteLength(value)), Buffer.from(value)]);
  const [start, items, end] = Array.isArray(value) ? ["](", value, "e"] : ["}(", Object.entries(Object(value)).flat(), "u"];
  return Buffer.concat([Buffer.from(start), ...items.map(instructions), Buffer.from(end)]);
}

/**
 * @param {string} instruction
 * @param {number} number
 */
function withNumber(instruction, number) {
  const bytes = Buffer.alloc(5, instruction);
  bytes.writeInt32LE(number, 1);
  return bytes;
}
