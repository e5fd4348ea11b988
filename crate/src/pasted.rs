//! Tells what a pasted text is, and so what is to be done with it.

use crate::Analysis;
use crate::evidence::Record;
use crate::read::JobId;
use crate::share::is_link;

/// What a pasted text is.
#[derive(Debug, PartialEq, Eq)]
pub enum Pasted {
    /// A share link, as the text after its `#`.
    Link(String),
    /// Evidence about a job that is open already.
    Record(Record),
    /// A record of other jobs than the open one.
    OtherJob(Record),
    /// A job of its own.
    Log,
}

impl Pasted {
    /// A longer text is a log, and need not be looked at.
    pub const MOST_BYTES: u64 = 4 << 20;
    /// What a pasted log is called among a job's files.
    pub const NAME: &str = "pasted text";
    /// What one is called that was given as more of a job.
    pub const ADDED_NAME: &str = "added text";

    /// Judges the whole text: a log that holds a link or a record is still a log. `open` has the open job's
    /// [`scheduler_ids`].
    pub fn of(text: &str, open: &[u64]) -> Self {
        if let Some(fragment) = fragment_of(text) {
            return Self::Link(fragment);
        }
        let Some(record) = Record::of(text) else { return Self::Log };
        let named = Record::job_ids(text);
        let is_shared = named.iter().any(|named| open.iter().any(|&id| may_name(named, id)));
        if is_shared || named.is_empty() || open.is_empty() {
            Self::Record(record)
        } else {
            Self::OtherJob(record)
        }
    }

    /// Whether the page gives this name to pasted text.
    pub(crate) fn is_name(name: &str) -> bool {
        [Self::NAME, Self::ADDED_NAME].contains(&name)
            || Record::ALL.iter().any(|record| record.name() == name)
    }
}

/// The scheduler's numbers for a job, as its messages and the names of its files give them.
pub fn scheduler_ids(analysis: &Analysis) -> Vec<u64> {
    let mut numbers = Vec::new();
    let ids = &analysis.job.profile.ids;
    // With no number, any record joins.
    let submitted = if ids.own.is_empty() { &[][..] } else { &ids.submitted };
    for known in ids.own.iter().chain(submitted) {
        if !numbers.contains(&known.id.number) {
            numbers.push(known.id.number);
        }
    }
    numbers
}

/// Whether a record's id may stand for the job of this number.
fn may_name(named: &str, number: u64) -> bool {
    let open = JobId { number, task: None, component: None };
    JobId::parse(named).is_some_and(|named| named.is(open) || named.may_be_task_numbered(open))
}

/// The fragment of a text that is one share link, which a mailer may have wrapped and quoted.
fn fragment_of(text: &str) -> Option<String> {
    let mut link = String::new();
    for line in text.lines() {
        let piece = line.trim_start_matches(|c: char| c == '>' || c.is_whitespace()).trim_end();
        if piece.contains(char::is_whitespace) {
            return None;
        }
        link += piece;
    }
    let (address, fragment) = link.split_once('#')?;
    let is_page = address.contains("://") || address.ends_with(".html");
    (is_link(fragment) && (is_page || (address.is_empty() && fragment.contains('.'))))
        .then(|| fragment.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_a_link_however_it_was_wrapped() {
        for text in [
            "https://example.org/triage/#ff1.AbC-dEz",
            "  firstfault.html#ff1.AbC-dEz\n",
            "#ff1.AbC-dEz",
            "> > https://example.org/tri\r\n> > age/#ff1.Ab\r\n> > C-dEz\r\n",
        ] {
            assert_eq!(Pasted::of(text, &[]), Pasted::Link("ff1.AbC-dEz".to_owned()), "{text}");
        }
    }

    #[test]
    fn a_record_joins_unless_it_names_only_other_jobs() {
        let joins = |text, open| matches!(Pasted::of(text, open), Pasted::Record(_));
        for text in [
            "JobID|State|ExitCode\n4390|TIMEOUT|0:0\n4411.0|OUT_OF_MEMORY|0:125\n",
            "JobID|State|ExitCode\n4404_7|OUT_OF_MEMORY|0:125\n",
            "NNodes|State|ExitCode\n2|TIMEOUT|0:0\n",
            "Job Id: 4411.pbs1\n    Exit_status = 271\n",
            "Out of memory: Killed process 1234 (wave)",
        ] {
            assert!(joins(text, &[4411]), "{text}");
        }
        for text in [
            "JobID|State|ExitCode\n9999|OUT_OF_MEMORY|0:125\n",
            "User JobID State\nkim 44110 TIMEOUT\n",
            "9999_7 wave NODE_FAIL 1:0",
            "Job ID: 4390\nState: TIMEOUT (exit code 0)\n",
            "Job <4390>, User <kim>\n",
        ] {
            assert!(matches!(Pasted::of(text, &[4411]), Pasted::OtherJob(_)) && joins(text, &[]), "{text}");
        }
    }

    #[test]
    fn a_job_is_numbered_by_its_messages_and_its_files() {
        let mut analyser = crate::Analyser::new();
        analyser.begin_file("run/slurm-4404_7.out").unwrap();
        analyser.feed(b"srun: error: n7: task 2: Killed\nsrun: Terminating StepId=4411.0\n").unwrap();
        assert_eq!(scheduler_ids(&analyser.finish().unwrap()), [4411, 4404]);
    }

    #[test]
    fn a_log_with_a_link_in_it_is_a_log() {
        for text in [
            "Segmentation fault\nhttps://example.org/#ff1.AbCz\n",
            "https://example.org/#ff1.AbCz\nSegmentation fault\n",
            "https://example.org/#install",
            "#ff0000",
        ] {
            assert_eq!(Pasted::of(text, &[]), Pasted::Log, "{text}");
        }
    }
}
