//! What the job as a whole is known to be: its software, its name and its size.

use std::collections::BTreeSet;

use super::ids::Ids;
use super::roster::plausible;
use super::{Job, Ran, versions};
use crate::knowledge::{Knowledge, Software, Topic};
use crate::report::{Component, Rank, RankSet, Span};
use crate::text::Gather;

#[derive(Default)]
pub struct Profile {
    /// What its messages and versions show that it uses.
    pub software: BTreeSet<Software>,
    pub components: Vec<Component>,
    /// The programs that it ran, of those that have a pack.
    pub ran: Vec<Ran>,
    /// The scheduler's id for it, for commands.
    pub id: Option<String>,
    pub ids: Ids,
    /// The first executable that any report names.
    pub program: Option<String>,
    /// How many ranks it says that it has.
    pub world_size: Option<u32>,
    /// The highest rank that its size, a report, a label or a file's name shows.
    pub highest_rank: Option<Rank>,
    pub gpu_architecture: Option<Told>,
    /// Files that the log points to for more.
    pub other_files: Vec<Told>,
}

/// A value, and the line that gives it.
pub struct Told {
    pub value: String,
    pub span: Span,
}

impl Profile {
    pub fn of(job: &Job, ran: Vec<Ran>, ids: Ids, knowledge: &Knowledge) -> Self {
        let first = |name: &str| job.folds.iter().find_map(|fold| fold.event.fact(name)).map(str::to_owned);
        let told = |topic: Topic, name: &'static str| {
            job.telling(topic).filter_map(move |fold| {
                Some(Told { value: fold.event.fact(name)?.to_owned(), span: fold.event.extent.span })
            })
        };
        let components = versions::components(job, knowledge);
        let has_component = |name: &String| components.iter().any(|component| component.name == *name);
        let of_versions =
            knowledge.tables.versioned.iter().filter(|it| has_component(&it.name)).flat_map(|it| &it.shows);
        let of_rules =
            job.folds.iter().filter(|fold| !fold.is_set_aside()).flat_map(|fold| &fold.event.rule.shows);
        let of_programs = ran.iter().flat_map(|it| &it.program.shows);
        let world_size = job.telling(Topic::WorldSize).filter_map(|fold| fold.event.number("size")).max();
        Self {
            software: of_rules.chain(of_versions).chain(of_programs).copied().gather(),
            ran,
            components,
            id: ids.main(),
            ids,
            program: first("program"),
            world_size,
            highest_rank: highest_rank(job, world_size),
            gpu_architecture: told(Topic::GpuArchitecture, "architecture").next(),
            other_files: told(Topic::OtherFile, "path").collect(),
        }
    }
}

fn highest_rank(job: &Job, world_size: Option<u32>) -> Option<Rank> {
    let stated = world_size.and_then(|size| size.checked_sub(1)).map(Rank);
    let reported = job.folds.iter().filter_map(|fold| fold.ranks.last());
    let mut of_files = RankSet::default();
    for rank in job.files.iter().filter_map(|file| file.who.rank) {
        of_files.insert(rank);
    }
    reported
        .chain(plausible(&of_files).last())
        .chain(stated)
        .chain(job.labelled_ranks.last())
        .max()
        .max(job.collectives.lineup.everyone.last())
}
