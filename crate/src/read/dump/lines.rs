//! Reads the lines of a digest. A link may hold only some of them, so each is read by itself.

use compact_str::CompactString;

use super::{MARK, State, is_collective};
use crate::limits;
use crate::read::Transcript;
use crate::report::{Rank, RankSet, Span};
use crate::text::cut;

/// Collectives that a rank may finish before all the others have arrived.
const ROOTED: [&str; 4] = ["broadcast", "reduce", "gather", "scatter"];
/// Those whose ranks must all pass as many values of one type.
const EVEN: [&str; 5] = ["all_reduce", "all_gather", "reduce_scatter", "broadcast", "reduce"];

/// What one rank had called.
pub struct Dump {
    pub rank: Rank,
    /// Its first line.
    pub heading: Span,
    /// Whether it says that no call is unfinished.
    pub is_idle: bool,
    /// When it made its last call, in seconds since 1970.
    pub last_active: Option<u64>,
    /// The seconds after which that call would time out.
    pub patience: u64,
    pub groups: Vec<GroupLine>,
    /// The number of the last call, by this rank's id, of each group that has none in `calls`.
    pub counters: Vec<(u64, u64)>,
    /// Oldest first.
    pub calls: Vec<Call>,
}

/// What a rank says of a process group.
#[derive(Default)]
pub struct GroupLine {
    pub name: CompactString,
    pub description: CompactString,
    pub id: Option<u64>,
    /// The last collective that this rank is known to have finished.
    pub finished: u64,
    /// In runs, or empty if they are not known.
    pub members: String,
    pub line: Option<Span>,
}

pub struct Call {
    pub state: State,
    pub operation: CompactString,
    pub number: u64,
    /// An index into its dump's groups.
    pub group: usize,
    /// For a send or a receive: the other side's place among the group's members.
    pub peer: Option<u32>,
    /// Such as `4096 Float`.
    pub payload: CompactString,
    pub line: Span,
}

impl Dump {
    pub fn read(rank: Rank, heading: Span, transcript: &Transcript) -> Self {
        let (groups, counters, calls) = Default::default();
        let mut dump =
            Self { rank, heading, is_idle: false, last_active: None, patience: 0, groups, counters, calls };
        for (line, raw) in transcript.lines() {
            if let Some((_, text)) = cut(raw, MARK) {
                dump.take(text.trim_end(), Span::line(heading.file, line));
            }
        }
        dump
    }

    fn take(&mut self, text: &str, line: Span) -> Option<()> {
        let (first, rest) = cut(text, " ")?;
        match first {
            "dump" => {
                self.is_idle = rest.contains(", 0 unfinished");
                self.last_active = number_after(rest, "last at ");
                self.patience = number_after(rest, "limit of ").unwrap_or(0);
            }
            "group" => {
                let (name, rest) = cut(rest, " (")?;
                let index = self.group_named(name)?;
                self.groups[index] = GroupLine {
                    name: name.into(),
                    description: cut(rest, ")")?.0.into(),
                    id: number_after(rest, ", id "),
                    finished: number_after(rest, "up to #").unwrap_or(0),
                    members: cut(rest, ", members ").map_or("", |(_, members)| members).to_owned(),
                    line: Some(line),
                };
            }
            "last" => {
                for (id, last) in rest.split(' ').filter_map(|pair| cut(pair, "=#")).take(limits::DUMP_GROUPS)
                {
                    self.counters.push((id.parse().ok()?, last.parse().ok()?));
                }
            }
            _ => {
                let state = State::ALL.into_iter().find(|state| state.word() == first)?;
                let (title, rest) = cut(rest, " #")?;
                let (number, rest) = cut(rest, " in group ")?;
                let (group, payload) = cut(rest, ", on ").unwrap_or((rest, ""));
                let (operation, pair) = cut(title, " ").unwrap_or((title, ""));
                let call = Call {
                    state,
                    operation: operation.into(),
                    number: number.parse().ok()?,
                    group: self.group_named(group)?,
                    peer: pair.rsplit(['>', '-']).next().and_then(|peer| peer.parse().ok()),
                    payload: cut(payload, " as ").map_or("", |(payload, _)| payload).into(),
                    line,
                };
                self.calls.push(call);
            }
        }
        Some(())
    }

    fn group_named(&mut self, name: &str) -> Option<usize> {
        let known = self.groups.iter().position(|group| group.name == name);
        if known.is_some() || self.groups.len() > limits::DUMP_GROUPS {
            return known;
        }
        self.groups.push(GroupLine { name: name.into(), ..GroupLine::default() });
        Some(self.groups.len() - 1)
    }
}

impl GroupLine {
    /// Whether it is the group of all ranks.
    pub fn is_world(&self) -> bool {
        self.name == "0"
    }

    pub fn members(&self) -> RankSet {
        let (mut members, mut room) = (RankSet::default(), limits::DUMPS);
        for run in self.members.split(' ') {
            let (range, step) = cut(run, "/").unwrap_or((run, "1"));
            let (first, last) = cut(range, "-").unwrap_or((range, range));
            match (first.parse::<u32>(), last.parse::<u32>(), step.parse::<usize>()) {
                (Ok(first), Ok(last), Ok(1)) if first <= last => members.insert_range(first, last),
                (Ok(first), Ok(last), Ok(step @ 2..)) => {
                    for rank in (first..=last).step_by(step).take(room) {
                        members.insert(Rank(rank));
                        room -= 1;
                    }
                }
                _ => {}
            }
        }
        members
    }
}

impl Call {
    pub fn is_collective(&self) -> bool {
        is_collective(&self.operation)
    }

    /// Its operation, whichever of PyTorch's functions led to it.
    pub fn kind(&self) -> &str {
        let name = self.operation.trim_start_matches('_');
        ["_base", "_single", "_oop"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name)
    }

    /// Whether no rank can finish it until every member has made it.
    pub fn needs_everyone(&self) -> bool {
        self.is_collective() && !ROOTED.contains(&self.kind())
    }

    /// What every member must pass alike. It is empty where they may differ.
    pub fn shared_payload(&self) -> &str {
        if EVEN.contains(&self.kind()) { &self.payload } else { "" }
    }
}

fn number_after(text: &str, marker: &str) -> Option<u64> {
    cut(text, marker)?.1.split([' ', ',']).next()?.parse().ok()
}
