//! Every process's stack in one tree, with who took each branch, so that the odd one stands out.

use super::figure::{Layout, Row, Section, Tone};
use super::interleaving::is_interleaved;
use super::ranks::describe;
use super::stack::{folded, frame_row, same_place};
use crate::diagnose::{Case, Diagnosis, echoes_of};
use crate::job::Fold;
use crate::knowledge::{Nature, Trait};
use crate::limits::VIEW_STACKS;
use crate::report::{Finding, Frame, Owner, RankSet, Report, Role, Stack};
use crate::text::{Order, counted};

/// Branches of one fork that are in the open.
const OPEN_BRANCHES: usize = 4;

/// One distinct stack, outermost frame first, and the reports that have it.
struct Path<'a> {
    frames: Vec<&'a Frame>,
    crowd: Crowd,
    tone: Tone,
}

pub fn section(report: &Report, diagnosis: Diagnosis<'_>) -> Option<Section> {
    let (mut paths, mut interleaved) = (Vec::new(), 0);
    // A launcher's report names a rank, but any stack in it is the launcher's own.
    for case in
        diagnosis.cases.iter().filter(|case| case.role != Role::Noise && case.nature != Nature::Launcher)
    {
        // Its stack is a suspect's, and its processes are those that waited.
        if case.rule().is(Trait::Dumped) {
            continue;
        }
        // Those who report a timeout were only waiting for the one at fault.
        let tone = if case.event().rule.is(Trait::Waiting) { Tone::Victim } else { Tone::of(case.role) };
        let mut members: Vec<_> = case.members.iter().collect();
        members.order_by(|member| member.fold);
        for member in members {
            let fold = &diagnosis.job.folds[member.fold];
            let (Some(stack), crowd) = (&member.stack, Crowd::behind(fold, case, report)) else { continue };
            // A consequence that names no process may be a launcher's, or one that is here already.
            if crowd.size() == 0 && case.role == Role::Consequence {
                continue;
            }
            if is_interleaved(&fold.event) {
                interleaved += fold.count;
                continue;
            }
            let frames = outermost_first(stack);
            if !frames.is_empty() {
                paths.push(Path { frames, crowd, tone });
            }
        }
    }
    let shown: Vec<_> = paths.iter().take(VIEW_STACKS).collect();
    if Crowd::of(&shown).size() < 2 {
        return None;
    }
    let mut section = Section::list("All stacks, merged", Layout::Tree, branches(&shown, 0, Tone::Plain));
    section.caption = "Outermost call first. The tree forks where processes part ways.".to_owned();
    if paths.len() > VIEW_STACKS {
        section.remark(&format!("It shows {VIEW_STACKS} of {} distinct stacks.", paths.len()));
    }
    if interleaved > 0 {
        section.remark(&format!(
            "It leaves out {} with lines of several processes.",
            counted(interleaved, "stack")
        ));
    }
    if diagnosis.job.has_gaps() {
        section.remark("It counts only the stacks in these lines, which are not the whole log.");
    }
    Some(section)
}

/// The same for the threads of one core: that of `case`, or else of the same death.
pub fn of_threads(case: &Case, diagnosis: Diagnosis<'_>) -> Option<Section> {
    let mut cases = [case].into_iter().chain(echoes_of(case, diagnosis.cases));
    let (case, core) = cases.find_map(|case| Some((case, case.event().core.as_ref()?)))?;
    let mut paths = Vec::new();
    for (stack, &threads) in case.stacks.iter().zip(&core.threads) {
        let has_signal = paths.is_empty() && !case.rule().is(Trait::Snapshot);
        let tone = if has_signal { Tone::Fault } else { Tone::Plain };
        paths.push(Path {
            frames: outermost_first(stack),
            crowd: Crowd { threads, ..Crowd::default() },
            tone,
        });
    }
    if paths.len() < 2 {
        return None;
    }
    let rows = branches(&paths.iter().collect::<Vec<_>>(), 0, Tone::Plain);
    let mut section = Section::list("All threads, merged", Layout::Tree, rows);
    section.caption = "Outermost call first. The tree forks where threads part ways.".to_owned();
    Some(section)
}

/// Tools differ in how much of the start-up code they print, so paths begin at the user's.
fn outermost_first(stack: &Stack) -> Vec<&Frame> {
    let own = stack.frames.iter().rposition(|frame| matches!(frame.owner, Owner::User | Owner::Disowned));
    let frames = own.map_or(&stack.frames[..], |outermost| &stack.frames[..=outermost]);
    frames.iter().rev().filter(|frame| frame.owner != Owner::Handler).collect()
}

/// A row for each way that `paths` go on from `depth`, under a branch whose tone is `outer`.
fn branches(paths: &[&Path<'_>], depth: usize, outer: Tone) -> Vec<Row> {
    let mut ways: Vec<Vec<&Path<'_>>> = Vec::new();
    for &path in paths.iter().filter(|path| path.frames.len() > depth) {
        match ways.iter_mut().find(|way| same_place(way[0].frames[depth], path.frames[depth])) {
            Some(way) => way.push(path),
            None => ways.push(vec![path]),
        }
    }
    let mut rows: Vec<_> = ways.iter().map(|way| branch(way, depth, outer)).collect();
    if rows.len() > OPEN_BRANCHES + 1 {
        let rest = rows.split_off(OPEN_BRANCHES);
        rows.push(Row::fold(&format!("{} more branches", rest.len()), "", rest));
    }
    rows
}

fn branch(paths: &[&Path<'_>], depth: usize, outer: Tone) -> Row {
    let first = paths[0];
    let is_shared = |&at: &usize| {
        paths.iter().all(|path| path.frames.get(at).is_some_and(|frame| same_place(frame, first.frames[at])))
    };
    let end = depth + (depth..first.frames.len()).take_while(is_shared).count();
    let frames = &first.frames[depth..end];
    // The call that left the user's code says what the process was doing.
    let call = frames.iter().rposition(|frame| frame.owner == Owner::User).map_or(0, |own| own + 1);
    let mut children = folded(frames, frames.iter().map(|frame| frame_row(frame)).collect(), call..call + 1);
    let tone = if paths.iter().all(|path| path.tone == first.tone) { first.tone } else { Tone::Plain };
    if tone == Tone::Plain {
        children.extend(endings(paths, end));
    }
    children.extend(branches(paths, end, tone));
    Row { children, ..crowd_row(paths, tone, outer) }
}

/// A row for each fate among the `paths` that end at `depth`, which no branch further on would show.
fn endings(paths: &[&Path<'_>], depth: usize) -> Vec<Row> {
    let mut rows = Vec::new();
    for tone in [Tone::Fault, Tone::Independent, Tone::Victim] {
        let ends_here = |path: &&Path<'_>| path.tone == tone && path.frames.len() == depth;
        let ended: Vec<_> = paths.iter().copied().filter(ends_here).collect();
        if !ended.is_empty() {
            let mut row = crowd_row(&ended, tone, Tone::Plain);
            row.badge += " here";
            rows.push(row);
        }
    }
    rows
}

fn crowd_row(paths: &[&Path<'_>], tone: Tone, outer: Tone) -> Row {
    let badge = match tone {
        _ if tone == outer => "",
        Tone::Fault => "first fault",
        Tone::Independent => "another fault",
        Tone::Victim => "consequence",
        _ => "",
    };
    let (name, detail) = Crowd::of(paths).words();
    Row { badge: badge.to_owned(), ..Row::new(tone, "", &name, &detail) }
}

/// The processes on a branch.
#[derive(Default)]
struct Crowd {
    ranks: RankSet,
    /// Those whose rank is not known.
    pids: Vec<u32>,
    /// Reports that name no process, or whose process was not kept.
    unnamed: u64,
    /// In a tree of threads, this is all.
    threads: u64,
}

impl Crowd {
    /// Those who made the reports in `fold`, which is part of `case`.
    fn behind(fold: &Fold, case: &Case, report: &Report) -> Self {
        let mut crowd = Self { ranks: fold.ranks.clone(), ..Self::default() };
        for process in fold.processes.iter().filter(|process| process.who.rank.is_none()) {
            match process.who.pid {
                Some(pid) => crowd.add_pid(pid.0),
                None => crowd.unnamed += process.count,
            }
        }
        if fold.has_more_processes() && fold.reporters().any(|who| who.rank.is_none()) {
            crowd.unnamed += fold.count - fold.processes.iter().map(|process| process.count).sum::<u64>();
        }
        match report.primary() {
            Some(culprit) if crowd.is_only(culprit, case) => {
                let mut named = Self::default();
                match (culprit.rank, culprit.pid) {
                    (Some(rank), _) => named.ranks.insert(rank),
                    (None, Some(pid)) => named.add_pid(pid.0),
                    (None, None) => return crowd,
                }
                named
            }
            _ => crowd,
        }
    }

    /// Whether it is the culprit alone, whose rank or pid the diagnosis may have from another report.
    fn is_only(&self, culprit: &Finding, case: &Case) -> bool {
        // The culprit of a timeout is not among those who report it.
        if !self.ranks.is_empty() || case.rule().is(Trait::Waiting) {
            return false;
        }
        match self.pids[..] {
            [] => case.role == Role::Primary && culprit.count == 1,
            [pid] => self.unnamed == 0 && culprit.pid.is_some_and(|own| own.0 == pid),
            _ => false,
        }
    }

    fn of(paths: &[&Path<'_>]) -> Self {
        let mut crowd = Self::default();
        for part in paths.iter().map(|path| &path.crowd) {
            crowd.ranks.merge(&part.ranks);
            for &pid in &part.pids {
                crowd.add_pid(pid);
            }
            crowd.unnamed += part.unnamed;
            crowd.threads += part.threads;
        }
        crowd
    }

    fn add_pid(&mut self, pid: u32) {
        if !self.pids.contains(&pid) {
            self.pids.push(pid);
        }
    }

    /// How many are known by rank or pid.
    fn size(&self) -> u64 {
        self.ranks.len() + self.pids.len() as u64
    }

    /// How many there are, and which.
    fn words(&self) -> (String, String) {
        if self.threads > 0 {
            return (counted(self.threads, "thread"), String::new());
        }
        let count = counted(self.size(), "process");
        let (name, detail) = match (&self.pids[..], self.ranks.is_empty()) {
            ([], true) => return (counted(self.unnamed, "report"), "of unknown rank".to_owned()),
            ([], false) => describe(&self.ranks),
            ([only], true) => (format!("pid {only}"), String::new()),
            ([first, ..], true) => (count, format!("pid {first} and others")),
            (pids, false) => {
                (count, format!("rank {}, and {} of unknown rank", self.ranks.abridged(6), pids.len()))
            }
        };
        if self.unnamed == 0 {
            return (name, detail);
        }
        let joint = if detail.is_empty() { "" } else { ", " };
        (name, format!("{detail}{joint}and {} of unknown rank", counted(self.unnamed, "report")))
    }
}
