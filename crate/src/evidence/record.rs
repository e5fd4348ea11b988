//! Knows what a scheduler or the kernel says of a job, by the shape of its lines.

use std::cell::LazyCell;

use super::naming::is_among;
use crate::text::shown;

/// The output of a command that is run after a job has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Record {
    /// Slurm's table of jobs and steps.
    Sacct,
    /// Slurm's summary of a job's efficiency.
    Seff,
    /// `scontrol show job`.
    Scontrol,
    /// PBS's `qstat -f`.
    Qstat,
    /// LSF's `bhist -l` or `bjobs -l`.
    Bhist,
    /// The kernel's log, from `dmesg` or the system's journal.
    Dmesg,
}

const COMMANDS: &str = "sacct seff scontrol qstat bhist bjobs dmesg journalctl";
const PROMPT_ENDS: [char; 5] = ['$', '#', '%', '>', '❯'];
const WEEKDAYS: &str = "Mon Tue Wed Thu Fri Sat Sun";
/// As far as sacct's narrowest column shows them.
const STATES: [&str; 13] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_ME",
    "PENDING",
    "PREEMPTED",
    "REQUEUED",
    "RUNNING",
    "SUSPENDED",
    "TIMEOUT",
];
const SEFF_KEYS: &str = "Array Job ID|Cluster|User/Group|State|Nodes|Cores|Cores per node|CPU Utilized|\
    CPU Efficiency|GPU Utilized|GPU Efficiency|Job Wall-clock time|Memory Utilized|Memory Efficiency";
/// Enough for three years. UCX stamps its lines in the same form, with the ten digits of the Unix time.
const UPTIME_DIGITS: usize = 8;
/// What stands before the job's id, on the first line of a record that is no table.
const OPENINGS: [(&str, Record); 4] = [
    ("Job ID: ", Record::Seff),
    ("JobId=", Record::Scontrol),
    ("Job Id: ", Record::Qstat),
    ("Job <", Record::Bhist),
];
/// Programs stamp their lines as the kernel does, so one line must also hold one of these.
const KERNEL_WORDS: [&str; 21] = [
    "NVRM:",
    "amdgpu",
    "[drm",
    "oom-kill",
    "oom_reaper",
    "of memory: Kill",
    "]: segfault at",
    "traps: ",
    "mlx4_",
    "mlx5_",
    "hfi1 ",
    "EDAC ",
    "[Hardware Error]",
    "Lustre",
    "nfs: server",
    "blocked for more than",
    "soft lockup",
    "Linux version",
    "I/O error, dev",
    "pcieport ",
    "audit: ",
];

impl Record {
    /// The first record in `text`, if it holds only records and the shell's lines around them. A job's log with a
    /// record among its output is none.
    pub fn of(text: &str) -> Option<Self> {
        let is_kernel_log = LazyCell::new(|| KERNEL_WORDS.iter().any(|words| text.contains(words)));
        let (mut first, mut open) = (None, None);
        let mut asked_the_kernel = false;
        for line in text.lines().map(shown).filter(|line| !line.trim().is_empty()) {
            let line = &*line;
            if let Some(command) = command_in(line) {
                asked_the_kernel = matches!(command, "dmesg" | "journalctl");
            } else if Self::is_stamped(line) && (asked_the_kernel || *is_kernel_log) {
                open = Some(Self::Dmesg);
            } else if let Some(record) = Self::opened_by(line) {
                open = Some(record);
            } else if !is_prompt(line) && !open?.goes_on_with(line) {
                return None;
            }
            first = first.or(open);
        }
        first
    }

    pub(crate) const ALL: [Self; 6] =
        [Self::Sacct, Self::Seff, Self::Scontrol, Self::Qstat, Self::Bhist, Self::Dmesg];

    /// The ids of the jobs that a text of records is about, as it writes them. Each starts with a digit.
    pub(crate) fn job_ids(text: &str) -> Vec<&str> {
        let mut ids = Vec::new();
        // With no heading, a table starts with its ids.
        let mut column = Some(0);
        for line in text.lines().map(str::trim) {
            if let Some(rest) = OPENINGS.iter().find_map(|(start, _)| line.strip_prefix(start)) {
                ids.extend(fields(rest).next().filter(|id| starts_with_digit(id)));
            } else if is_heading(line) {
                column = fields(line).position(|field| is_among("JobID JobIDRaw", field));
            } else if let Some(column) = column
                && fields(line).any(is_state)
            {
                ids.extend(fields(line).nth(column).filter(|id| is_job_id(id)));
            }
        }
        ids
    }

    /// What to call such a text among the job's files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sacct => "sacct output",
            Self::Seff => "seff output",
            Self::Scontrol => "scontrol output",
            Self::Qstat => "qstat output",
            Self::Bhist => "bhist output",
            Self::Dmesg => "dmesg output",
        }
    }

    /// Whether the line starts as the kernel's do, perhaps after the node's name that pdsh or clush puts first.
    pub(crate) fn is_stamped(line: &str) -> bool {
        let after_node = line.split_once(": ").filter(|(node, _)| !node.contains([' ', '[']));
        let stamp = after_node.map_or(line, |(_, rest)| rest).trim_start();
        if let Some((time, _)) = stamp.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            let is_uptime = time.trim_start().split_once('.').is_some_and(|(seconds, fraction)| {
                is_number(seconds) && seconds.len() <= UPTIME_DIGITS && is_number(fraction)
            });
            return is_uptime || fields(time).next().is_some_and(|day| is_among(WEEKDAYS, day));
        }
        // The journal's `Jan 09 03:00:10 n7 kernel:`, and `dmesg --time-format=iso`.
        let is_iso = |time: &str| starts_with_digit(time) && time.contains('T') && time.contains(',');
        fields(line).take(5).any(|word| word == "kernel:") || fields(stamp).next().is_some_and(is_iso)
    }

    /// Whether the line has a job's state, and no label such as `error:`.
    pub(crate) fn may_be_table_row(line: &str) -> bool {
        fields(line).any(is_state) && !fields(line).any(|field| field.ends_with(':'))
    }

    /// `0:125`
    pub(crate) fn is_exit_code(field: &str) -> bool {
        field.split_once(':').is_some_and(|(status, signal)| is_number(status) && is_number(signal))
    }

    fn opened_by(line: &str) -> Option<Self> {
        let line = line.trim();
        for (start, record) in OPENINGS {
            if line.strip_prefix(start).is_some_and(starts_with_digit) {
                return Some(record);
            }
        }
        let has = |test: fn(&str) -> bool| fields(line).any(test);
        let is_row = fields(line).next().is_some_and(is_job_id) && has(is_state) && has(Self::is_exit_code);
        if is_heading(line) || is_row {
            return Some(Self::Sacct);
        }
        // `dmesg -t` prints no stamps.
        let unstamped = ["NVRM: ", "oom-kill:", "Out of memory: Kill", "Memory cgroup out of memory: "];
        unstamped.iter().any(|start| line.starts_with(start)).then_some(Self::Dmesg)
    }

    fn goes_on_with(self, line: &str) -> bool {
        let is_indented = line.starts_with([' ', '\t']);
        let is_ruler = line.chars().all(|c| matches!(c, '-' | ' '));
        let first = fields(line).next().unwrap_or_default();
        match self {
            Self::Sacct => is_ruler || is_job_id(first) || fields(line).any(is_state),
            Self::Seff => {
                let is_fact = line
                    .trim_start()
                    .split_once(':')
                    .is_some_and(|(key, _)| SEFF_KEYS.split('|').any(|known| known == key));
                is_fact || line.starts_with("WARNING: Efficiency")
            }
            Self::Scontrol | Self::Qstat | Self::Dmesg => is_indented,
            Self::Bhist => {
                is_indented || is_ruler || is_among(WEEKDAYS, first) || line.starts_with("Summary of time")
            }
        }
    }
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', '|']).filter(|field| !field.is_empty())
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `4411`, `4411.batch`, `4411_7.0`, `4411+1`.
fn is_job_id(field: &str) -> bool {
    field.split(['.', '_', '+']).next().is_some_and(is_number)
}

/// The first line of sacct's table.
fn is_heading(line: &str) -> bool {
    fields(line).all(|field| field.starts_with(char::is_uppercase))
        && fields(line).any(|field| is_among("JobID JobIDRaw ExitCode", field))
}

fn is_state(field: &str) -> bool {
    field.starts_with(|c: char| c.is_ascii_uppercase()) && STATES.iter().any(|state| field.starts_with(state))
}

/// The command that prints a record, if this is the line on which it was typed.
fn command_in(line: &str) -> Option<&str> {
    let at = fields(line).position(|word| is_among(COMMANDS, word))?;
    let leads_to_it = |word: &str| word.ends_with(PROMPT_ENDS) || is_among("sudo ssh pdsh", word);
    if at > 0 && !fields(line).take(at).any(leads_to_it) {
        return None;
    }
    fields(line).nth(at)
}

/// A prompt with nothing typed at it: `$`, `[kim@login1 run]$`, `(base) bash-4.4$`.
fn is_prompt(line: &str) -> bool {
    let line = line.trim();
    let line = line.strip_prefix('(').and_then(|rest| rest.split_once(") ")).map_or(line, |(_, rest)| rest);
    // A log's `100%` or `<module>` is one word too.
    let is_bare = !line.contains(' ') && line.ends_with(['$', '#']);
    is_bare || (line.ends_with(PROMPT_ENDS) && (line.contains('@') || line.chars().count() == 1))
}

#[cfg(test)]
mod tests {
    use super::Record::{self, *};

    const TABLE: &str = "\
JobID           JobName      State ExitCode
------------ ---------- ---------- --------
4411               wave OUT_OF_ME+    0:125
4411.batch        batch  CANCELLED     0:15
";
    const SEFF: &str = "Job ID: 4411\nCluster: tide\nUser/Group: kim/kim\nState: TIMEOUT (exit code 0)\n\
        Cores per node: 4\nCPU Efficiency: 9.1% of 04:00:00 core-walltime\nMemory Utilized: 1.2 GB\n";
    const OOM: &str = "Memory cgroup out of memory: Killed process 1234 (wave) total-vm:18000000kB";

    #[test]
    fn knows_each_command_in_its_usual_forms() {
        let forms = [
            (Sacct, TABLE.to_owned()),
            (Sacct, TABLE.replace('\n', "\r\n")),
            (Sacct, format!("[kim@login1 run]$ sacct -j 4411\n{TABLE}[kim@login1 run]$ ")),
            (Sacct, "JobID|State|ExitCode\n4390|TIMEOUT|0:0\n4411_7.0|OUT_OF_MEMORY|0:125\n".to_owned()),
            (Sacct, "   JobName      State ExitCode\n      wave    TIMEOUT      0:0\n".to_owned()),
            (Sacct, "4411.0 wave NODE_FAIL 1:0".to_owned()),
            (Sacct, format!("{TABLE}$ seff 4411\n{SEFF}$ ssh n7 dmesg\n[  12.000001] eth0: link up")),
            (Sacct, format!("bash-4.4$ sacct -j 4411\n{TABLE}bash-4.4$ ")),
            (Sacct, format!("{TABLE}(base) sh-5.1# ")),
            (Seff, SEFF.to_owned()),
            (Scontrol, "JobId=4411 JobName=wave\n   JobState=TIMEOUT Reason=TimeLimit\n".to_owned()),
            (Qstat, "Job Id: 4411.pbs1\n    Job_Name = wave\n    Exit_status = 271\n".to_owned()),
            (Bhist, "Job <4411>, User <kim>\nTue Jan  9 03:00:10: Exited with exit code 140.\n".to_owned()),
            (Dmesg, format!("[  308.334535] usb 1-1: reset\n[930810.666860] {OOM}\n")),
            (Dmesg, format!("[Tue Jan  9 03:00:10 2024] {OOM}\n")),
            (Dmesg, format!("n7: [Tue Jan  9 03:00:10 2024] {OOM}\n")),
            (Dmesg, format!("Jan 09 03:00:10 n7 kernel: {OOM}\n")),
            (Dmesg, format!("2024-01-09T03:00:10,123456+00:00 {OOM}\n")),
            (Dmesg, format!("[1000.1] {OOM}\n")),
            (Dmesg, OOM.to_owned()),
        ];
        for (record, text) in forms {
            assert_eq!(Record::of(&text), Some(record), "{text}");
        }
    }

    #[test]
    fn a_log_is_no_record_whatever_it_quotes() {
        let logs = [
            String::new(),
            "sacct -j 4411 -o JobID,State%30,ExitCode".to_owned(),
            format!("srun: error: n7: task 2: Killed\n{TABLE}"),
            format!("{SEFF}Segmentation fault (core dumped)\n"),
            format!("step 1\n[930810.666860] {OOM}\n"),
            "Job ID: 4411\nNodes: 2\nTraceback (most recent call last):\n".to_owned(),
            "[Tue Jan  9 03:00:10 2024] step 1\n[Tue Jan  9 03:00:11 2024] Error in rule align\n".to_owned(),
            "[    0.000120] mesh read\n[    4.100000] free(): invalid pointer\n".to_owned(),
            "[1700000000.123456] [n7:1234 :0] ib_mlx5_log.c:177 UCX ERROR Transport retry count exceeded on mlx5_0:1/IB".to_owned(),
            "Job ID: 5120\nNodes: 2\nMemory access fault by GPU node-2 (Agent handle: 0x55d0)\n".to_owned(),
            "3 tests FAILED\n".to_owned(),
        ];
        for log in logs {
            assert_eq!(Record::of(&log), None, "{log}");
        }
    }
}
