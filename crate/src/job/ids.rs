//! The scheduler's ids for this job: the one place that knows them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::{File, Job};
use crate::knowledge::Nature;
use crate::limits;
use crate::pattern::Pattern;
use crate::read::{JobId, Keeper, Recorded};
use crate::report::{Confidence, Span};
use crate::text::{Gather, base_name};

/// The schedulers' own names for a job's output: `slurm-4411_7.out`, `run.o4411.7`, `4411.pbs1.OU`.
static OUTPUT_NAME: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(concat!(
        r"^slurm-(?<number>\d+)(?:_(?<task>\d+))?\.(?:out|err)\b",
        r"|.\.p?[oe](?<number2>\d{3,})(?:[.-](?<task2>\d+))?(?:\.gz|\.txt)?$",
        r"|^(?<number3>\d+)(?:\[(?<task3>\d+)\])?\.\S+\.(?:OU|ER)\b"
    ))
});
/// Where `%j` or `%A_%a` may stand in a name of the user's own.
static NUMBER: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(r"(\d{3,})(?:[_-](\d+))?"));

/// A job may have several: a task of an array has a number of its own too, and a log may hold several runs.
#[derive(Default)]
pub struct Ids {
    pub own: Vec<KnownId>,
    /// The jobs that it submitted: likely a part of it if it says that they failed, and else possibly. They rule
    /// out no row.
    pub submitted: Vec<KnownId>,
    /// The last of its own that the scheduler records as failed.
    pub failed: Option<JobId>,
}

pub struct KnownId {
    pub id: JobId,
    /// As the scheduler's commands take it.
    pub text: String,
    pub shown_by: ShownBy,
    pub confidence: Confidence,
}

#[derive(Clone, Copy, Debug)]
pub enum ShownBy {
    Line(Span),
    /// With the file's index.
    FileName(usize),
    /// The user asked about it.
    Request,
}

/// How a record's ids stand to the job's.
pub enum Likeness<'a> {
    Same(&'a KnownId),
    Different(&'a KnownId),
    Unknown,
}

impl Ids {
    /// Those that were asked about, those in the scheduler's messages, then those in the names of the logs.
    pub fn of(job: &Job) -> Self {
        let mut ids = Self::default();
        for text in &job.asked_ids {
            ids.add(text, ShownBy::Request, Confidence::Proven);
        }
        for event in job.folds.iter().map(|fold| &fold.event).filter(|event| event.recorded.is_none()) {
            let shown_by = ShownBy::Line(event.extent.span);
            if let Some(text) = event.fact("job") {
                ids.add(text, shown_by, Confidence::Proven);
            }
            if let Some(text) = event.fact("submission") {
                let has_failed = event.gist.nature != Nature::Context;
                let confidence = if has_failed { Confidence::Likely } else { Confidence::Possible };
                add_to(&mut ids.submitted, text.rsplit(' ').next().unwrap_or(text), shown_by, confidence);
            }
        }
        for (&(file, line), text) in &job.cited.lines {
            if let Some(id) = id_in_spool(text).filter(|_| job.files[file].record.is_none()) {
                ids.add(id, ShownBy::Line(Span::line(file, line)), Confidence::Proven);
            }
        }
        ids.add_of_names(job);
        if ids.own.is_empty() {
            ids.add_confirmed_by_records(job);
        }
        if ids.own.is_empty() {
            ids.add_of_epilogue(job);
        }
        ids
    }

    pub fn add(&mut self, text: &str, shown_by: ShownBy, confidence: Confidence) {
        add_to(&mut self.own, text, shown_by, confidence);
    }

    /// The one to put in commands. Names that give several jobs do not say which of them failed.
    pub fn main(&self) -> Option<String> {
        let first = self.own.first()?;
        if matches!(first.shown_by, ShownBy::Request) {
            return Some(first.text.clone());
        }
        // Its owner knows a task of an array by its index, and not by its own number.
        let mut tasks = self.own.iter().filter(|known| known.id.task.is_some());
        let only_task = if tasks.clone().count() == 1 { tasks.next() } else { None };
        if let Some(known) = only_task.or_else(|| self.own.iter().find(|known| Some(known.id) == self.failed))
        {
            return Some(known.text.clone());
        }
        let mut named = self.own.iter().filter(|known| matches!(known.shown_by, ShownBy::FileName(_)));
        if matches!(first.shown_by, ShownBy::Line(_)) || named.clone().count() == 1 {
            return Some(first.text.clone());
        }
        named.all(|known| known.id.number == first.id.number).then(|| first.id.number.to_string())
    }

    /// The job's own id that the row has.
    pub fn named_by(&self, row: &Recorded) -> Option<&KnownId> {
        self.own.iter().find(|known| known.is_in(row))
    }

    /// Whether the row may be the job's even though another has the job's id.
    pub fn leave_open(&self, row: &Recorded) -> bool {
        self.own.iter().any(|known| row.may_name(known.id))
            || self.submitted.iter().any(|known| known.is_in(row))
    }

    pub fn compare(&self, row: &Recorded) -> Likeness<'_> {
        let failed_child =
            || self.submitted.iter().find(|it| it.confidence == Confidence::Likely && it.is_in(row));
        if let Some(known) = self.named_by(row).or_else(failed_child) {
            return Likeness::Same(known);
        }
        if self.leave_open(row) {
            return Likeness::Unknown;
        }
        let (named, is_task) = (&row.jobs, |id: &JobId| id.task.is_some());
        // Two ids in one spelling settle it. In different ones, the array's number may still rule it out.
        let in_one_spelling =
            self.own.iter().find(|known| named.iter().any(|id| is_task(id) == is_task(&known.id)));
        let may_be = |known: &KnownId| {
            named.iter().any(|&id| id.may_be_task_numbered(known.id) || known.id.may_be_task_numbered(id))
        };
        match (in_one_spelling, self.own.first()) {
            (Some(known), _) => Likeness::Different(known),
            (None, Some(known)) if !named.is_empty() && !self.own.iter().any(may_be) => {
                Likeness::Different(known)
            }
            _ => Likeness::Unknown,
        }
    }

    fn add_of_names(&mut self, job: &Job) {
        let of_slurm: Vec<_> = rows(job).filter(|row| row.is_slurms).flat_map(|row| &row.jobs).collect();
        let mut has_name = false;
        for (index, file) in logs(job) {
            let name = base_name(&file.name);
            let Some(text) = id_in_name(name) else { continue };
            has_name = true;
            let is_slurms = |id: JobId| of_slurm.iter().any(|other| other.number == id.number);
            if name.starts_with("slurm-") || name.contains(".OU") || name.contains(".ER") {
                self.add(&text, ShownBy::FileName(index), Confidence::Proven);
            } else if of_slurm.is_empty() || JobId::parse(&text).is_some_and(is_slurms) {
                // `mesh.e100` may be anything, and Slurm makes such a name only if it is told to.
                self.add(&text, ShownBy::FileName(index), Confidence::Likely);
            }
        }
        if let Some(given) = job.given_id.as_ref().filter(|_| self.own.is_empty() && !has_name)
            && let Some(id) = JobId::parse(given)
            && let Some((index, _)) = logs(job).find(|(_, file)| file.name.contains(&id.number.to_string()))
        {
            self.add(given, ShownBy::FileName(index), Confidence::Proven);
        }
    }

    /// The number in `wave-4411.log` may be anything, unless a record has a job of that number.
    fn add_confirmed_by_records(&mut self, job: &Job) {
        let recorded: BTreeSet<_> = rows(job).flat_map(|row| &row.jobs).gather();
        if recorded.is_empty() {
            return;
        }
        for (index, file) in logs(job) {
            for found in NUMBER.all_groups(base_name(&file.name)) {
                let number = |group| found.get(group)?.parse::<u64>().ok();
                let mut same = recorded.iter().filter(|id| [number(1), number(2)].contains(&Some(id.number)));
                let id = match (same.next(), number(2).and_then(|task| u32::try_from(task).ok())) {
                    (Some(id), Some(task)) if id.task.is_some() && number(1) == Some(id.number) => {
                        JobId { task: Some(task), ..**id }
                    }
                    (Some(id), _) => JobId { number: id.number, task: None, component: None },
                    (None, _) => continue,
                };
                self.add(&id.to_string(), ShownBy::FileName(index), Confidence::Likely);
            }
        }
    }

    /// Many sites end each job's output with its summary.
    fn add_of_epilogue(&mut self, job: &Job) {
        let events = job.folds.iter().map(|fold| &fold.event);
        let summaries =
            events.filter(|event| job.files[event.extent.span.file].record.is_none()).filter_map(|event| {
                let row = event.recorded.as_ref().filter(|row| row.keeper == Keeper::Summary)?;
                Some((event, *row.jobs.first()?))
            });
        let summaries: Vec<_> = summaries.collect();
        if let Some(&(event, id)) = summaries.first()
            && summaries.iter().all(|(_, other)| *other == id)
        {
            let text = event.fact("job").map_or(id.to_string(), str::to_owned);
            self.add(&text, ShownBy::Line(event.extent.span), Confidence::Likely);
        }
    }
}

impl KnownId {
    fn is_in(&self, row: &Recorded) -> bool {
        row.jobs.iter().any(|id| id.is(self.id))
    }
}

fn add_to(all: &mut Vec<KnownId>, text: &str, shown_by: ShownBy, confidence: Confidence) {
    let Some(id) = JobId::parse(text) else { return };
    if let Some(known) = all.iter_mut().find(|known| known.id == id) {
        // A workflow says that it submitted a job, and later that it failed.
        if known.confidence == Confidence::Possible {
            (known.shown_by, known.confidence) = (shown_by, confidence);
        }
    } else if all.len() < limits::JOB_IDS {
        all.push(KnownId { id, text: text.to_owned(), shown_by, confidence });
    }
}

fn rows(job: &Job) -> impl Iterator<Item = &Recorded> {
    job.folds.iter().filter_map(|fold| fold.event.recorded.as_deref())
}

/// Slurm runs its own copy of the script: `/var/spool/slurmd/job04411/slurm_script`.
fn id_in_spool(line: &str) -> Option<&str> {
    let (_, digits) = line.split_once("/slurm_script")?.0.rsplit_once("/job")?;
    digits.bytes().all(|byte| byte.is_ascii_digit()).then_some(digits.trim_start_matches('0'))
}

fn logs(job: &Job) -> impl Iterator<Item = (usize, &File)> {
    job.files.iter().enumerate().filter(|(_, file)| file.record.is_none())
}

/// As the scheduler's commands take it. Only Slurm writes a task with `_`.
fn id_in_name(name: &str) -> Option<String> {
    let fields: Vec<_> = OUTPUT_NAME.fields(name)?.map(|(_, value)| value).collect();
    Some(match fields[..] {
        [number, task] if name.starts_with("slurm-") => format!("{number}_{task}"),
        [number, task] => format!("{number}[{task}]"),
        _ => fields.concat(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_schedulers_own_names_give_an_id() {
        for (name, id) in [
            ("slurm-4411.out", "4411"),
            ("slurm-4404_7.err.gz", "4404_7"),
            ("run.sh.o4411", "4411"),
            ("run.e4411.7", "4411[7]"),
            ("run.o4411-7", "4411[7]"),
            ("4411[7].pbs1.OU", "4411[7]"),
        ] {
            assert_eq!(id_in_name(name).as_deref(), Some(id));
        }
        for name in ["vg.18065", "rsl.error.0003", "run-20240304.out", "slurm-4411.sh", "mesh.e1"] {
            assert_eq!(id_in_name(name), None, "{name}");
        }
    }
}
