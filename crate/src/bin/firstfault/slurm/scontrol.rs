//! Asks the controller, which knows a job exactly, but only until `MinJobAge` after its end.

use super::id::JobId;
use super::task::{Task, given};
use super::tool::{self, Failure, Times};

/// The job, or its tasks if it is an array. There are none if the controller does not know it.
pub fn tasks(id: JobId) -> Result<Vec<Task>, Failure> {
    match show(id, Times::Seconds) {
        Ok(text) => Ok(parse(&String::from_utf8_lossy(&text))),
        Err(Failure::Refused { words, .. }) if means_unknown(&words) => Ok(Vec::new()),
        Err(failure) => Err(failure),
    }
}

/// The job's record, as a user would see it.
pub fn record(id: JobId) -> Result<Vec<u8>, Failure> {
    show(id, Times::Dates)
}

/// The script as it was submitted. Only its owner and the operators may have it.
pub fn script(task: &Task) -> Option<Vec<u8>> {
    // Without `-` it would write a file.
    let arguments = ["write", "batch_script", &task.number.to_string(), "-"];
    // Its status is 0 even when it refuses.
    tool::run("scontrol", &arguments, Times::Dates).ok().filter(|text| text.starts_with(b"#!"))
}

fn show(id: JobId, times: Times) -> Result<Vec<u8>, Failure> {
    // Not `--oneliner`: only the end of its line shows where a path with spaces ends.
    tool::run("scontrol", &["show", "job", &id.to_string()], times)
}

fn means_unknown(words: &str) -> bool {
    words.contains("Invalid job id") || (words.contains("Job ") && words.ends_with(" not found"))
}

fn parse(text: &str) -> Vec<Task> {
    let mut blocks: Vec<Vec<&str>> = Vec::new();
    for line in text.lines() {
        if line.starts_with("JobId=") {
            blocks.push(vec![line]);
        } else if let Some(block) = blocks.last_mut() {
            block.push(line.trim_start());
        }
    }
    blocks.iter().filter_map(|block| task(block)).collect()
}

fn task(lines: &[&str]) -> Option<Task> {
    // A name may hold anything, so it is kept out of the search for fields.
    let (ids, name) = lines[0].split_once(" JobName=")?;
    let id_field = |key| field(ids.split(' '), key);
    let word = |key| field(lines[1..].iter().flat_map(|line| line.split(' ')), key);
    let whole_line = |key| field(lines.iter().copied(), key).and_then(given);
    let time = |key| word(key)?.parse().ok();

    let number = id_field("JobId")?.parse().ok()?;
    // A heterogeneous job has one script and one output, which are its first part's.
    if id_field("HetJobOffset").or(id_field("PackJobOffset")).is_some_and(|offset| offset != "0") {
        return None;
    }
    let id = JobId {
        job: id_field("ArrayJobId").and_then(|job| job.parse().ok()).unwrap_or(number),
        index: id_field("ArrayTaskId").and_then(|index| index.parse().ok()),
    };
    Some(Task {
        id,
        number,
        name: name.to_owned(),
        user: word("UserId")?.split('(').next()?.to_owned(),
        state: word("JobState")?.to_owned(),
        reason: word("Reason").and_then(given),
        was_requeued: word("Restarts").is_some_and(|count| count != "0"),
        is_batch: word("BatchFlag") != Some("0"),
        is_current: true,
        host: word("BatchHost").and_then(given),
        submitted: time("SubmitTime"),
        started: time("StartTime"),
        ended: time("EndTime"),
        folder: whole_line("WorkDir")?.into(),
        stdout: whole_line("StdOut"),
        stderr: whole_line("StdErr"),
        command: whole_line("Command"),
        submit_line: None,
    })
}

/// The value in the first `key=value` among `pieces`.
fn field<'a>(mut pieces: impl Iterator<Item = &'a str>, key: &str) -> Option<&'a str> {
    pieces.find_map(|piece| piece.strip_prefix(key)?.strip_prefix('='))
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_heterogeneous_job_is_its_first_part_whatever_its_name() {
        let part = |number: u32, offset: u32| {
            format!(
                "JobId={number} HetJobId=4415 HetJobOffset={offset} JobName=a JobState=x ArrayJobId=1\n   \
                 UserId=kim(4242) GroupId=kim(4242)\n   JobState=FAILED Reason=None\n   WorkDir=/my runs\n   \
                 StdErr=\n   StdOut=/my runs/a b.out\n\n"
            )
        };
        let [task] = &parse(&(part(4415, 0) + &part(4416, 1)))[..] else { panic!("not one task") };
        assert_eq!((task.id.to_string().as_str(), task.state.as_str()), ("4415", "FAILED"));
        assert_eq!((task.stdout.as_deref(), task.stderr.as_deref()), (Some("/my runs/a b.out"), None));
    }
}
