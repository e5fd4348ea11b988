//! Everything read of one job, in bounded memory.
//!
//! A [`Job`] folds each event into a [`Fold`] as it arrives, and keeps the text of what it may cite.
//! [`Job::finish`] then applies the entries of the programs that it ran, matches the rows of any `records` to it, joins pid, rank and
//! host, and draws up its [`Profile`].

mod bulk;
mod cited;
mod collectives;
mod document;
mod ending;
mod fold;
mod folding;
mod gpu;
mod identity;
mod ids;
mod kept;
mod key;
mod pile;
mod profile;
mod programs;
mod progress;
mod records;
mod roster;
mod scripts;
mod traces;
mod versions;

use std::collections::BTreeMap;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

pub use cited::Cited;
pub use collectives::{At, Collectives, Holdup, Reason, Stand, Why};
pub use document::{Document, shared_folders};
pub use fold::{Fold, Process, RankLine};
pub use gpu::{Side, Touched};
pub use ids::ShownBy;
pub use profile::Profile;
pub use programs::Ran;
pub use progress::{BlowUp, Convergence, Curve, Growth, Pace, Progress, Reading, Tendency, Track};
pub use records::{Bond, Mismatch, Shared, Sort, Tie};
pub use scripts::{Called, ScriptFile, Scripts};

use crate::evidence::Record;
use crate::knowledge::{Knowledge, Nature, Topic};
use crate::limits;
use crate::read::origin::Splitter;
use crate::read::stack::MemoryMap;
use crate::read::{Keeper, Recorded, RowCount, Who, entries};
use crate::report::{Inventory, RankSet};
use crate::text::Order;

/// A process's memory map, and the index of the file that it is in.
#[derive(Clone, Copy)]
pub struct Mapped<'a> {
    pub file: usize,
    pub map: &'a MemoryMap,
}

/// One log.
#[derive(Clone, Debug, Default)]
pub struct File {
    pub name: String,
    pub lines: u64,
    /// What its name says of its author.
    pub who: Who,
    /// What it is, if it holds only records.
    pub record: Option<Record>,
    /// Whether its lines stand for a flight-recorder dump.
    pub is_digest: bool,
    /// Where its last few dozen non-blank lines start. A message before that was outlived by the run.
    pub tail_start: u64,
    /// Where its last few non-blank lines start.
    pub ending_start: u64,
    /// Its last lines that read like failures, and its very last ones.
    pub worth_reading: Vec<u64>,
    /// Whether lines were left out on purpose.
    pub has_gaps: bool,
    /// Its last lines of ordinary output, in order.
    work: Vec<u64>,
    /// Its last lines that no rule knows and that read like failures.
    pub alarming: Vec<u64>,
    /// Those of them that a run that worked printed too.
    pub familiar: Vec<u64>,
    pub kept: kept::Kept,
}

#[derive(Default)]
pub struct Job {
    pub files: Vec<File>,
    /// After [`finish`](Self::finish), in order of first occurrence.
    pub folds: Vec<Fold>,
    /// The ranks seen on each host.
    pub hosts: BTreeMap<CompactString, RankSet>,
    /// The ranks that label lines of ordinary output, as far as that was looked at.
    pub labelled_ranks: RankSet,
    pub cited: Cited,
    pub profile: Profile,
    pub progress: Progress,
    pub collectives: Collectives,
    /// The id that whoever chose its files read from their names.
    pub given_id: Option<String>,
    /// The ids of the job that the user asked about.
    pub asked_ids: Vec<String>,
    /// Its scripts, sources and inputs.
    pub documents: Vec<Document>,
    /// Those of them that it ran, if that is clear.
    pub scripts: Option<Scripts>,
    pub inventory: Option<Inventory>,
    /// Limits reached, and other trouble with the input.
    pub warnings: Vec<String>,
    fold_by_key: FxHashMap<u64, usize>,
    distinct: FxHashMap<Nature, usize>,
    /// The bytes of stacks and maps that have been kept.
    bulk: FxHashMap<Nature, usize>,
    rank_lines_kept: usize,
    rank_ranges_kept: usize,
    lacks_ranks: bool,
    kept_bytes: usize,
    roster: roster::Roster,
    labels: identity::LabelEvidence,
    rows: RowCount,
}

impl Job {
    pub fn begin_file(&mut self, name: &str, who: Who) {
        self.files.push(File { name: name.to_owned(), who, ..File::default() });
    }

    /// Looks for ranks in a stretch of the current file.
    fn note_labels(&mut self, lines: &mut dyn Iterator<Item = &str>, splitter: Splitter) {
        if self.files.len() <= limits::ROSTER_FILES {
            self.roster.note(lines, splitter);
        }
    }

    pub fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn finish(&mut self, knowledge: &Knowledge) {
        self.fold_by_key = FxHashMap::default();
        self.folds.order_by(|fold| fold.event.extent.span);
        for fold in &mut self.folds {
            fold.arrivals.pour_into(&mut fold.ranks);
        }
        let ran = programs::detect(self, knowledge);
        programs::apply_entries(self, &ran, knowledge);
        for fold in &mut self.folds {
            entries::heed_words(&mut fold.event, knowledge);
        }
        let mut ids = ids::Ids::of(self);
        records::resolve(self, &mut ids, &ran);
        identity::resolve(self);
        traces::attribute(self);
        self.compare_dumps(knowledge);
        self.drop_simulated_times();
        self.profile = Profile::of(self, ran, ids, knowledge);
        if self.lacks_ranks {
            self.warn(format!(
                "A set of ranks has more than {} separate ranges, or all of them more than {}, and lacks the rest.",
                limits::RANK_RANGES, limits::JOB_RANK_RANGES
            ));
        }
        if self.folds.iter().flat_map(|fold| &fold.event.stacks.all).any(|stack| stack.omitted > 0) {
            self.warn(format!("A stack has more than {} frames. The innermost are kept.", limits::FRAMES));
        }
        if self.hosts.len() >= limits::HOSTS {
            self.warn(format!(
                "The log names more than {} hosts. Ranks on the rest are shown without one.",
                limits::HOSTS
            ));
        }
    }

    /// Whether lines were left out on purpose, as in a link.
    pub fn has_gaps(&self) -> bool {
        self.files.iter().any(|file| file.has_gaps)
    }

    /// The lines of context on one topic.
    pub fn telling(&self, topic: Topic) -> impl Iterator<Item = &Fold> {
        self.folds.iter().filter(move |fold| fold.event.rule.meaning.tells == Some(topic))
    }

    /// The signs that the run reached its end.
    pub fn completions(&self) -> impl Iterator<Item = &Fold> {
        // A script may hide a failure from the scheduler, so a row of its table excuses none.
        let is_in_table =
            |fold: &Fold| fold.event.recorded.as_ref().is_some_and(|row| row.keeper == Keeper::Table);
        self.folds
            .iter()
            .filter(move |fold| fold.event.gist.nature == Nature::Completed && !is_in_table(fold))
    }

    /// The scheduler's rows that have this job's id.
    pub fn accounts(&self) -> impl Iterator<Item = &Fold> {
        let is_own =
            |row: &Recorded| row.keeper != Keeper::Kernel && self.profile.ids.named_by(row).is_some();
        self.folds.iter().filter(move |fold| fold.event.recorded.as_deref().is_some_and(is_own))
    }

    /// Whether the scheduler says that the job completed, and that no step of it failed.
    pub fn is_recorded_as_completed(&self) -> bool {
        self.accounts().any(|fold| fold.event.gist.nature == Nature::Completed)
            && !self.accounts().any(records::is_known_trouble)
    }

    /// The first map after the report that holds its addresses.
    pub fn map_of(&self, fold: &Fold) -> Option<Mapped<'_>> {
        let event = &fold.event;
        let of_frames =
            event.stacks.all.iter().flat_map(|stack| &stack.frames).filter_map(|frame| frame.address);
        let accessed = event.memory.address.map(|address| address.0);
        let addresses: Vec<_> =
            accessed.into_iter().chain(of_frames).take(limits::PROBED_ADDRESSES).collect();
        if addresses.is_empty() {
            return None;
        }
        let later =
            self.folds.iter().map(|fold| &fold.event).filter(|other| other.extent.span > event.extent.span);
        let maps = later.filter_map(|other| {
            Some(Mapped { file: other.extent.span.file, map: other.memory.map.as_ref()? })
        });
        maps.take(limits::PROBED_MAPS)
            .find(|mapped| addresses.iter().any(|&address| mapped.map.region_of(address).is_some()))
    }
}
