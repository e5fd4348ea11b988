//! From all the files that were given to those of one job: what the page and the command both decide, and what the
//! report then says of it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::Analysis;
use crate::evidence::{Entry, Evidence, JobFiles, Place, Sort};
use crate::job::Document;
use crate::limits;
use crate::present::ManyJobs;
use crate::report::{FileRole, GivenFile, Inventory};
use crate::text::{Gather, Order, base_name, counted, listed};

/// How many scripts the summary names.
const NAMED_SCRIPTS: usize = 2;
/// How many files that could not be read get a warning each.
const WARNED: usize = 3;
const OF_ANOTHER_JOB: &str = "another job's";

/// One job among those that the files hold.
pub struct Chosen<'a> {
    /// All of them.
    pub jobs: &'a [JobFiles],
    /// Whether they are the submissions, latest first.
    pub is_in_order: bool,
    /// Which it is.
    pub index: usize,
    /// How the tasks of its array ended, if it was chosen to stand for them.
    pub tasks: Option<&'a ManyJobs>,
}

/// The places of the jobs that `wanted` names, or else of the latest. More than one are the tasks of an array.
pub fn candidates(jobs: &[JobFiles], wanted: Option<&str>) -> Vec<usize> {
    let Some(latest) = jobs.first() else { return Vec::new() };
    let is_meant = |&at: &usize| match wanted {
        Some(wanted) => jobs[at].is_called(wanted),
        None => at == 0 || (latest.array().is_some() && jobs[at].array() == latest.array()),
    };
    (0..jobs.len()).filter(is_meant).collect()
}

/// Which of the `candidates` is to stand for them all: the first that has their commonest fault.
pub fn representative(candidates: &[usize], tasks: &ManyJobs) -> usize {
    candidates[tasks.groups.first().map_or(0, |group| group.jobs[0])]
}

impl<'a> Chosen<'a> {
    /// Its logs.
    pub fn job(&self) -> &'a JobFiles {
        &self.jobs[self.index]
    }

    /// Has the report list the files, and warn of those that could not be read. `troubles` are those met in reading.
    pub fn describe<File>(
        &self,
        evidence: &Evidence<File>,
        mut troubles: Vec<Trouble>,
        analysis: &mut Analysis,
    ) {
        for entry in &evidence.entries {
            troubles.extend(
                entry.trouble().map(|why| Trouble { name: entry.given.name.clone(), why: why.to_owned() }),
            );
        }
        warn_of(&troubles, analysis);
        let is_lone_log = evidence.entries.len() == 1 && evidence.entries[0].given.is_named;
        analysis.job.inventory = (!is_lone_log).then(|| self.inventory(evidence));
    }

    fn inventory<File>(&self, evidence: &Evidence<File>) -> Inventory {
        let listing = |(at, entry): (usize, &Entry<File>)| {
            let name = entry.given.name.clone();
            if entry.role().reports_faults() && self.job().logs.binary_search(&at).is_err() {
                return GivenFile {
                    name,
                    role: FileRole::Skipped,
                    reason: Some(OF_ANOTHER_JOB.to_owned()),
                    can_change: false,
                };
            }
            let can_change = !matches!(entry.place, Place::Nowhere) && entry.sort != Sort::Archive;
            GivenFile { name, role: entry.role(), reason: entry.sort.reason().map(str::to_owned), can_change }
        };
        let mut files: Vec<_> = evidence.entries.iter().enumerate().map(listing).collect();
        let summary = summary(&files, evidence);
        files.order_by(|file| FileRole::ALL.iter().position(|&role| role == file.role));
        let unlisted = files.len().saturating_sub(limits::LISTED_FILES) as u64;
        files.truncate(limits::LISTED_FILES);
        let others = self.jobs.iter().enumerate().filter(|&(at, _)| at != self.index);
        let other_jobs = others.take(limits::LISTED_FILES).map(|(_, job)| job.name.clone()).collect();
        Inventory { summary, files, unlisted, choice: self.choice(), other_jobs, good_run: None }
    }

    fn choice(&self) -> Option<String> {
        if self.jobs.len() == 1 {
            return None;
        }
        let name = self.job().id().map_or_else(|| self.job().name.clone(), |id| format!("job {id}"));
        let all = counted(self.jobs.len() as u64, "job");
        let Some(tasks) = self.tasks else {
            let is_passed = |job: &JobFiles| job.is_blank && job.is_later_than(self.job());
            let which = match self.index {
                0 if self.is_in_order && self.jobs.iter().any(is_passed) => "the latest with any output",
                0 if self.is_in_order => "the latest",
                _ => "one",
            };
            return Some(format!("This is {name}, {which} of {all} here."));
        };
        let count = |has_fault| -> usize {
            tasks
                .groups
                .iter()
                .filter(|it| it.fingerprint.is_some() == has_fault)
                .map(|it| it.jobs.len())
                .sum()
        };
        let (failed, total) = (count(true), count(true) + count(false));
        let alike = tasks.groups.first().map_or(0, |group| group.jobs.len());
        let others = match failed.saturating_sub(alike) {
            0 => String::new(),
            others => format!(", and another in {others}"),
        };
        let outcome = if failed == 0 {
            "none that was read shows a fault".to_owned()
        } else {
            format!("this fault is in {alike}{others}")
        };
        let unread = match tasks.unread {
            0 => String::new(),
            unread => format!(" {unread} of them could not be read."),
        };
        Some(format!("This is {name}. Of its array's {}, {outcome}.{unread}", counted(total as u64, "task")))
    }
}

/// A file that could not be read to its end.
pub struct Trouble {
    /// Its path.
    pub name: String,
    /// What went wrong.
    pub why: String,
}

/// Has the report warn of these.
pub fn warn_of(troubles: &[Trouble], analysis: &mut Analysis) {
    for Trouble { name, why } in troubles.iter().take(WARNED) {
        analysis.job.warn(format!("Not all of {name} could be read: {why}."));
    }
    if troubles.len() > WARNED {
        analysis.job.warn(format!("Nor could {}.", counted((troubles.len() - WARNED) as u64, "more file")));
    }
}

/// Has the report carry these warnings.
pub fn warn(analysis: &mut Analysis, warnings: &[String]) {
    for warning in warnings {
        analysis.job.warn(warning.clone());
    }
}

/// Has the report suggest comparing the job with this one.
pub fn suggest_good_run(analysis: &mut Analysis, job: &JobFiles) {
    if let Some(inventory) = &mut analysis.job.inventory {
        inventory.good_run = Some(job.id().unwrap_or(job.name.clone()));
    }
}

/// Whether a file was refused for its type or its size, so that what was read of it is worth nothing.
pub fn is_refusal(error: &std::io::Error) -> bool {
    error.get_ref().is_some_and(|inner| inner.is::<crate::InputError>())
}

/// `Read 2 logs and job.sh; skipped 3 data files.`
fn summary<File>(files: &[GivenFile], evidence: &Evidence<File>) -> String {
    let with = |role| files.iter().filter(move |file| file.role == role);
    let some = |count: usize, noun: &str| (count > 0).then(|| counted(count as u64, noun));
    let mut read: Vec<_> = [
        (FileRole::Log, "log"),
        (FileRole::Record, "record"),
        (FileRole::Core, "core file"),
        (FileRole::Dump, "flight-recorder dump"),
    ]
    .into_iter()
    .filter_map(|(role, noun)| some(with(role).count(), noun))
    .collect();
    let scripts = with(FileRole::Script).count();
    let names: BTreeSet<_> = with(FileRole::Script).map(|file| base_name(&file.name).to_owned()).gather();
    if scripts <= NAMED_SCRIPTS && names.len() == scripts {
        read.extend(names);
    } else {
        read.extend(some(scripts, "script"));
    }
    for (role, noun) in
        [(FileRole::Source, "source file"), (FileRole::Input, "input"), (FileRole::Binary, "binary file")]
    {
        read.extend(some(with(role).count(), noun));
    }
    let of_others = files.iter().filter(|file| file.reason.as_deref() == Some(OF_ANOTHER_JOB)).count();
    let of_good_run = evidence.entries.iter().filter(|entry| entry.sort == Sort::OfGoodRun).count();
    let data = evidence.entries.iter().filter(|entry| entry.sort.is_data()).count();
    let skipped = [
        some(data, "data file"),
        some(of_others, "log").map(|logs| logs + " of other jobs"),
        some(of_good_run, "log").map(|logs| logs + " of the good run"),
        some(
            with(FileRole::Skipped).count() - data - of_others - of_good_run,
            if data > 0 { "other file" } else { "file" },
        ),
    ];
    match &skipped.into_iter().flatten().collect::<Vec<_>>()[..] {
        [] => format!("Read {}.", listed(&read)),
        skipped => format!("Read {}; skipped {}.", listed(&read), listed(skipped)),
    }
}

/// The places of the scripts, sources and inputs to read for a job: those nearest to its logs, within the limit.
pub fn documents_for<File>(evidence: &Evidence<File>, job: &JobFiles) -> Vec<usize> {
    let folders = |entry: usize| {
        evidence.entries[entry].given.name.split_inclusive('/').filter(|part| part.ends_with('/'))
    };
    let mut places: Vec<_> =
        (0..evidence.entries.len()).filter(|&at| evidence.entries[at].role().supplies_context()).collect();
    places.order_by(|&at| {
        let shared = folders(at).zip(folders(job.logs[0])).take_while(|(one, other)| one == other).count();
        (Reverse(shared), evidence.entries[at].sort != Sort::JobScript, folders(at).count())
    });
    let mut room = limits::DOCUMENTS_BYTES;
    places.retain(|&at| {
        let left = room.checked_sub(evidence.entries[at].given.size.clamp(1 << 10, limits::DOCUMENT_BYTES));
        room = left.unwrap_or(room);
        left.is_some()
    });
    places
}

/// The document that an entry with these first bytes is.
pub fn document<File>(entry: &Entry<File>, bytes: &[u8]) -> Document {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    Document { name: entry.given.name.clone(), role: entry.role(), text: text.into_owned() }
}

/// The places of the binaries to add to `analysis`: those that the user picked, and of the others those that a frame
/// of the log may be in.
pub fn binaries_for<File>(evidence: &Evidence<File>, analysis: &Analysis) -> Vec<usize> {
    let stacks = analysis.job.folds.iter().flat_map(|fold| &fold.event.stacks.all);
    let bare = stacks.flat_map(|stack| &stack.frames).filter(|frame| frame.line.is_none());
    let modules: BTreeSet<_> = bare.map(|frame| frame.module.as_deref().map(base_name)).gather();
    let may_help = |name: &str| {
        // `libsolve.so.1` and `wave.debug` are for `libsolve.so` and `wave`.
        let stem = |name: &'_ str| base_name(name).split('.').next().map(str::to_owned);
        modules.iter().any(|module| module.is_none_or(|module| stem(module) == stem(name)))
    };
    let is_wanted = |entry: &Entry<File>| {
        let name = &entry.given.name;
        let mut cores = analysis.job.folds.iter().filter_map(|fold| fold.event.core.as_ref());
        entry.role() == FileRole::Binary
            && (entry.given.is_named || may_help(name))
            && !cores.any(|core| core.rules_out(base_name(name)))
    };
    (0..evidence.entries.len()).filter(|&at| is_wanted(&evidence.entries[at])).collect()
}

/// Whether a frame with no source line lies in the module with this path.
pub fn lacks_lines_in(analysis: &Analysis, path: &str) -> bool {
    let stacks = analysis.job.folds.iter().flat_map(|fold| &fold.event.stacks.all);
    stacks
        .flat_map(|stack| &stack.frames)
        .any(|frame| frame.line.is_none() && frame.module.as_deref() == Some(path))
}
