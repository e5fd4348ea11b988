//! What a row of a scheduler's or the kernel's record says of whom it is about.
//!
//! Such a record lists other jobs too. A report on one of its lines is [`Recorded`], with the [`JobId`], process,
//! host and [`Moment`] that the row gives, for the job to compare with its own. Nothing here adds to the scan.

mod job_id;
mod kernel;
mod moment;
mod scheduler;

use compact_str::CompactString;

pub use job_id::JobId;
pub use moment::Moment;

use super::Event;
use crate::evidence::Record;
use crate::knowledge::{Nature, Software, Topic};
use crate::limits;
use crate::report::{Class, Pid};
use crate::text::abridged;

/// Who keeps a record, and in what form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keeper {
    Kernel,
    /// A scheduler, with one line for each job or step: `sacct`, or its daemons in the system's journal.
    Table,
    /// A scheduler, with a block of lines for one job: `seff`, `scontrol`, `qstat`, `bhist`.
    Summary,
}

#[derive(Clone, Debug)]
pub struct Recorded {
    pub keeper: Keeper,
    /// The index of its file, once the job has it.
    pub file: usize,
    /// The ids of one job. A task of an array has two.
    pub jobs: Vec<JobId>,
    /// Cells that may be its id instead, where that was guessed, or cut short and so ends in `+`.
    pub could_be: Vec<CompactString>,
    pub is_slurms: bool,
    pub pid: Option<Pid>,
    /// The kernel's name for the process.
    pub process: Option<CompactString>,
    pub host: Option<CompactString>,
    /// For a scheduler's row, the job's end.
    pub time: Option<Moment>,
    /// The lines above that these were read from, with their numbers.
    pub headings: Vec<(u64, String)>,
    /// Whether it came after so many others that none of this was read.
    pub is_unread: bool,
}

/// The lines above a row with their numbers, nearest first.
type Above<'a, 'b> = &'b mut dyn Iterator<Item = (u64, &'a str)>;

impl Keeper {
    /// Whose row the report may be, by its first line. `record` is what its whole file is.
    #[inline]
    fn of(event: &Event, raw: &str, record: Option<Record>) -> Option<Self> {
        // PBS copies the kernel's line into the output of the job that it is about.
        if event.words.headline.starts_with("Cgroup mem") {
            return None;
        }
        let shows = |software| event.opener().shows.contains(&software);
        if shows(Software::KernelLog)
            || (record.is_some() && Record::is_stamped(raw))
            || is_from_driver(event)
        {
            return Some(Self::Kernel);
        }
        if record.is_none()
            && !is_in_no_tools_words(event)
            && ![Software::Slurm, Software::Pbs, Software::Lsf].into_iter().any(shows)
        {
            return None;
        }
        scheduler::form_of(event, raw, record)
    }
}

/// Whether it is a passage or an ending that no rule knows.
fn is_in_no_tools_words(event: &Event) -> bool {
    event.signs.is_some()
        || (event.rule.matcher.pattern.is_none() && event.rule.meaning.tells == Some(Topic::Ending))
}

/// Some of NVIDIA's messages come from its tools as well.
fn is_from_driver(event: &Event) -> bool {
    event.gist.class == Some(Class::HardwareFault) && event.words.headline.contains("NVRM: ")
}

/// How many rows have been read, of a file or of a job.
#[derive(Default)]
pub struct RowCount {
    troubles: usize,
    /// Counted apart, so that the jobs that worked cannot crowd out those that failed.
    completions: usize,
}

impl RowCount {
    /// Counts a row. One past the limit is left unread.
    pub fn count(&mut self, row: &mut Recorded, nature: Nature) {
        let read = if nature == Nature::Completed { &mut self.completions } else { &mut self.troubles };
        *read += 1;
        if *read > limits::RECORD_ROWS {
            *row = Recorded { is_slurms: row.is_slurms, is_unread: true, ..Recorded::blank(row.keeper) };
        }
    }
}

/// Finds the rows among a file's reports.
#[derive(Default)]
pub struct Rows {
    /// What the whole of the current file is.
    pub record: Option<Record>,
    read: RowCount,
    table: scheduler::Table,
}

impl Rows {
    pub fn in_file(record: Option<Record>) -> Self {
        Self { record, ..Self::default() }
    }

    /// Marks the report if its first line, `raw`, is a row.
    #[inline]
    pub fn mark(&mut self, event: &mut Event, raw: &str, above: Above<'_, '_>) {
        let Some(keeper) = Keeper::of(event, raw, self.record) else { return };
        let mut row = Recorded::blank(keeper);
        row.is_slurms = event.rule.shows.contains(&Software::Slurm);
        self.read.count(&mut row, event.gist.nature);
        let is_row = match keeper {
            _ if row.is_unread => keeper == Keeper::Kernel || (keeper == Keeper::Table && row.is_slurms),
            Keeper::Kernel => {
                kernel::read(&mut row, event, raw, above);
                true
            }
            Keeper::Table => self.table.read(&mut row, event, raw, above),
            Keeper::Summary => scheduler::read_summary(&mut row, event, above),
        };
        if is_row || self.record.is_some() {
            event.recorded = Some(Box::new(row));
        }
    }
}

impl Recorded {
    fn blank(keeper: Keeper) -> Self {
        let (jobs, could_be, pid, process, host, time, headings) = Default::default();
        Self {
            keeper,
            file: 0,
            jobs,
            could_be,
            is_slurms: false,
            pid,
            process,
            host,
            time,
            headings,
            is_unread: false,
        }
    }

    /// Whether a guessed or cut id leaves it open that the row is this job's.
    pub fn may_name(&self, id: JobId) -> bool {
        self.could_be.iter().any(|cell| match cell.strip_suffix('+') {
            Some(start) if id.to_string().starts_with(start) => true,
            _ => JobId::parse(cell).is_some_and(|named| named.is(id)),
        })
    }

    fn cite(&mut self, line: u64, raw: &str) {
        self.headings.push((line, abridged(raw, limits::CITED_LINE_BYTES)));
    }
}
