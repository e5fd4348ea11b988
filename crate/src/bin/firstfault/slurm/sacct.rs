//! Asks the accounts, which remember every job, but not always its files.

use std::env;

use super::id::JobId;
use super::task::{Task, given};
use super::tool::{self, Failure, Times};

/// Slurm has had these since before 18.08.
const FIELDS: [&str; 10] =
    ["JobID", "JobIDRaw", "JobName", "User", "State", "NodeList", "Submit", "Start", "End", "WorkDir"];
/// The first two came with 24.05. The last, from 21.08, stays last because it can hold line breaks.
const NEWER_FIELDS: [&str; 3] = ["StdOut", "StdErr", "SubmitLine"];
/// A log names an array's task by its JobIDRaw.
const RECORD_FORMAT: &str =
    "--format=JobID,JobIDRaw,JobName,State,ExitCode,Start,End,Elapsed,Timelimit,ReqMem,MaxRSS,NodeList";
/// ASCII's unit separator, since names and commands do hold the usual `|`.
const DELIMITER: char = '\x1f';

/// The job, or its tasks if it is an array. There are none if the accounts do not show it.
pub fn tasks(id: JobId) -> Result<Vec<Task>, Failure> {
    // One field that it does not know fails the whole query.
    let known = tool::run("sacct", &["--helpformat"], Times::Dates)?;
    let known = String::from_utf8_lossy(&known);
    let mut fields = FIELDS.to_vec();
    fields.extend(NEWER_FIELDS.iter().filter(|field| known.split_whitespace().any(|word| word == **field)));
    let (delimiter, format) = (format!("--delimiter={DELIMITER}"), format!("--format={}", fields.join(",")));
    let text =
        query(id, &["--allocations", "--noheader", "--parsable2", &delimiter, &format], Times::Seconds)?;
    Ok(String::from_utf8_lossy(&text).lines().filter_map(|row| task(&fields, row)).collect())
}

/// A table of the job and its steps.
pub fn record(id: JobId) -> Result<Vec<u8>, Failure> {
    query(id, &["--parsable2", RECORD_FORMAT], Times::Dates)
}

/// The script as it was submitted, where the cluster has `AccountingStoreFlags=job_script`.
pub fn script(task: &Task) -> Option<Vec<u8>> {
    let text = query(task.id, &["--batch-script"], Times::Dates).ok()?;
    // After a heading comes the script, or `NONE`.
    let start = text.windows(3).position(|bytes| bytes == b"\n#!")?;
    // Some versions add a line break of their own.
    let end = text.len() - usize::from(text.ends_with(b"\n\n"));
    Some(text[start + 1..end].to_vec())
}

fn query(id: JobId, options: &[&str], times: Times) -> Result<Vec<u8>, Failure> {
    let jobs = format!("--jobs={id}");
    // scontrol obeys this variable and sacct does not, so they would speak of two jobs with one number.
    let clusters = env::var("SLURM_CLUSTERS").map(|names| format!("--clusters={names}"));
    let mut arguments = vec![jobs.as_str()];
    arguments.extend(options);
    arguments.extend(clusters.as_deref());
    tool::run("sacct", &arguments, times)
}

fn task(fields: &[&str], row: &str) -> Option<Task> {
    let values: Vec<_> = row.split(DELIMITER).collect();
    if values.len() != fields.len() {
        return None;
    }
    let value = |name| fields.iter().position(|field| *field == name).map_or("", |at| values[at]);
    let (id, part) = value("JobID").split_once('+').unwrap_or((value("JobID"), "0"));
    // A heterogeneous job has one script and one output, which are its first part's.
    if part != "0" {
        return None;
    }
    let submit_line = given(value("SubmitLine"));
    let program = submit_line.as_deref().and_then(|line| line.split(' ').next()?.rsplit('/').next());
    Some(Task {
        // Tasks that are not yet made are `4411_[3-9]`.
        id: JobId::parse(id.split("_[").next()?).ok()?,
        number: value("JobIDRaw").parse().ok()?,
        name: value("JobName").to_owned(),
        user: value("User").to_owned(),
        // It may go on, as in `CANCELLED by 1000`.
        state: value("State").split(' ').next()?.to_owned(),
        is_batch: !matches!(program, Some("srun" | "salloc")),
        host: given(value("NodeList")).map(|nodes| first_host(&nodes)),
        submitted: value("Submit").parse().ok(),
        started: value("Start").parse().ok(),
        ended: value("End").parse().ok(),
        folder: value("WorkDir").into(),
        stdout: given(value("StdOut")),
        stderr: given(value("StdErr")),
        submit_line,
        ..Task::default()
    })
}

/// `n07` of `n[07-09,12],gpu1`.
fn first_host(nodes: &str) -> String {
    let mut host = String::new();
    let (mut is_in_brackets, mut is_past_first) = (false, false);
    for c in nodes.chars() {
        match c {
            '[' => is_in_brackets = true,
            ']' => (is_in_brackets, is_past_first) = (false, false),
            ',' | '-' if is_in_brackets => is_past_first = true,
            ',' => break,
            _ if is_past_first => {}
            _ => host.push(c),
        }
    }
    host
}

#[cfg(test)]
mod tests {
    use super::first_host;

    #[test]
    fn finds_the_first_of_a_list_of_nodes() {
        for (nodes, first) in
            [("n7", "n7"), ("gpu-a,gpu-b", "gpu-a"), ("n[07-09,12],gpu1", "n07"), ("r[1,3]-n[4-5]", "r1-n4")]
        {
            assert_eq!(first_host(nodes), first);
        }
    }
}
