// Times the command, and the keyword search that people run instead.
import { spawnSync } from "node:child_process";

const COMMAND = "target/release/firstfault";
const ON_ONE_CORE = ["taskset", "-c", "0", COMMAND, "--json"];
const KEYWORDS = "error|fault|abort|signal|killed|invalid|severe";
const ROUNDS = 5;

/** @param {string[]} command */
function run([program, ...rest]) {
  const start = performance.now();
  const result = spawnSync(program, rest, { encoding: "utf8", maxBuffer: 1e9, env: { ...process.env, LC_ALL: "C.UTF-8" } });
  return { ...result, seconds: result.error ? NaN : (performance.now() - start) / 1000 };
}

/**
 * The least of a few times for each: a busy machine only ever adds to it. They take turns, so that a busy
 * spell hits them all.
 * @param {string[][]} commands
 * @param {number} length how many rounds
 */
function leastTimes(commands, length) {
  const rounds = Array.from({ length }, () => commands.map((command) => run(command).seconds));
  return commands.map((_, index) => Math.min(...rounds.map((round) => round[index])));
}

/**
 * @param {string} log
 * @param {string} tenth a tenth of it
 */
export function timeAll(log, tenth) {
  const commands = [[COMMAND, "--json", log], [...ON_ONE_CORE, log], [COMMAND, "--json", tenth], ["grep", "-ciE", KEYWORDS, log], ["rg", "-ci", KEYWORDS, log]];
  const [ours, onOneCore, ofTenth, grep, ripgrep] = leastTimes(commands, ROUNDS);
  return { ours, onOneCore, ofTenth, grep, ripgrep };
}

/** @param {string} folder */
export function timeFolder(folder) {
  const [ours, onOneCore] = leastTimes([[COMMAND, "--json", folder], [...ON_ONE_CORE, folder]], 3);
  return { ours, onOneCore };
}

/**
 * The command's time, then those of other builds of it. They differ little, so this takes more rounds.
 * @param {string} log
 * @param {string[]} others
 */
export function timeBuilds(log, others) {
  return leastTimes([COMMAND, ...others].map((build) => [build, "--json", log]), 2 * ROUNDS);
}

/**
 * One run under a cap of 1 GB and a minute.
 * @param {string} log
 */
export function capped(log) {
  const { stdout, stderr, seconds } = run(["bash", "-c", 'ulimit -v 1000000; exec /usr/bin/time -qf %M timeout 60 "$@"', "-", COMMAND, "--json", log]);
  const notes = stderr.trim().split("\n");
  const megabytes = Math.round(Number(notes.pop()) / 1000);
  const result = stdout ? (JSON.parse(stdout).findings[0]?.class ?? "no fault") : notes.join(" ").replace(`firstfault: ${log}: `, "");
  return { seconds, megabytes, result };
}
