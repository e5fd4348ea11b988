//! A line of the kernel's log: its stamp, its process, and the cgroup that names a job.

use std::sync::LazyLock;

use super::{Above, JobId, Moment, Recorded};
use crate::limits;
use crate::pattern::Pattern;
use crate::read::Event;
use crate::report::{Class, Pid};

/// A stamp ends within this many bytes, with the node's name that pdsh puts before it.
const STAMP_BYTES: usize = 100;
const OOM_OPENING: &str = " invoked oom-killer";

/// The journal's `n7 kernel:`, or pdsh's `n7:` before a stamp.
static HOST: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(r"[\dZ\]] ([A-Za-z][\w.-]*) kernel: |^[> ]*([A-Za-z][\w.-]*): +(?:\[[ \dA-Z]|\d{4}-\d\d-)")
});
/// For a rule that does not read them itself.
static PID: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(r"\bpid=(\d+)"));
static PROCESS: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::new(r", name=([^,<]+),|([^\s\]]+) invoked oom-killer"));
/// The victim's cgroup, as Slurm, PBS and LSF name it. Kernels before 5.0 give it a line of its own.
static CGROUP: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::new(r"(?:task_memcg=|Task in )[^\s,]*/(?:job_|jobid/|job\.)(\d+(?:\[\d+\])?)"));

pub fn read(row: &mut Recorded, event: &Event, raw: &str, above: Above<'_, '_>) {
    let (stamp, text) = (&raw[..raw.floor_char_boundary(STAMP_BYTES)], event.words.headline.as_str());
    row.time = Moment::date_in(stamp).or_else(|| Moment::uptime_in(stamp));
    row.host = host_in(stamp).map(Into::into);
    row.pid = event.source.who.pid.or_else(|| group(&PID, text)?.parse().ok().map(Pid));
    row.process = event.fact("process").or_else(|| group(&PROCESS, text)).map(Into::into);
    if !read_job(row, raw) && row.pid.is_some() && event.gist.class == Some(Class::OutOfMemory) {
        read_cgroup(row, above);
    }
}

/// The line that says who was killed comes last in the OOM killer's report, and does not name the cgroup.
fn read_cgroup(row: &mut Recorded, above: Above<'_, '_>) {
    for (number, raw) in above.take(limits::RECORD_LINES) {
        let names_another = group(&PID, raw).is_some_and(|pid| pid.parse().ok().map(Pid) != row.pid);
        if raw.contains(OOM_OPENING) || raw.contains("Killed process ") || names_another {
            return;
        }
        if read_job(row, raw) {
            return row.cite(number, raw);
        }
    }
}

/// Gives whether the line has a job's cgroup.
fn read_job(row: &mut Recorded, raw: &str) -> bool {
    row.jobs.extend(group(&CGROUP, raw).and_then(JobId::parse));
    row.is_slurms = raw.contains("/job_");
    !row.jobs.is_empty()
}

fn host_in(stamp: &str) -> Option<&str> {
    group(&HOST, stamp).filter(|host| !matches!(*host, "kernel" | "amdgpu" | "mce" | "NVRM"))
}

/// The group of whichever of two branches matched.
fn group<'a>(pattern: &Pattern, text: &'a str) -> Option<&'a str> {
    let found = pattern.groups(text)?;
    found.get(1).or(found.get(2))
}
