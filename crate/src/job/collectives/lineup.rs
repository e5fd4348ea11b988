//! The ranks' calls side by side: which groups there are, and how far each member got in each.

use std::cmp::Reverse;

use crate::read::dump::{Call, Dump, GroupLine, State};
use crate::report::{Rank, RankSet, Span};
use crate::text::Order;

/// A counter this far from the other members' calls may still be their group's.
const NEAR: u64 = 64;

#[derive(Default)]
pub struct Lineup {
    /// One for each rank, in order. Their calls' groups index `groups`.
    pub dumps: Vec<Dump>,
    pub groups: Vec<Group>,
    /// The ranks of `dumps`.
    pub dumped: RankSet,
    /// Those, and every member of a group.
    pub everyone: RankSet,
    /// Whether some rank finished a call that another had yet to make, as when a running job is dumped.
    pub is_skewed: bool,
}

#[derive(Default)]
pub struct Group {
    pub name: String,
    /// Such as `7 (DATA_PARALLEL)`.
    pub label: String,
    /// What it has in common with its siblings: its description, or else its name.
    pub family: String,
    pub ranks: RankSet,
    /// Those of them that have a dump.
    pub members: Vec<Member>,
    /// The last collective that any of them finished, and the line that says so.
    pub finished: u64,
    pub finished_at: Option<Span>,
    /// What its first member's counters call it.
    id: Option<u64>,
}

pub struct Member {
    pub dump: usize,
    /// The number of its last collective, or 0 if none is known.
    pub reached: u64,
    pub finished: u64,
}

/// Where a call is in a [`Lineup`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct At {
    pub dump: usize,
    pub call: usize,
}

impl Lineup {
    /// Adds to `warnings` which dumps it leaves out.
    pub fn of(mut dumps: Vec<Dump>, warnings: &mut Vec<String>) -> Self {
        let count = dumps.len();
        dumps.order_by(|dump| (dump.rank, Reverse(dump.last_active)));
        dumps.dedup_by_key(|dump| dump.rank);
        if dumps.len() < count {
            warnings.push(
                "By their names, several flight-recorder dumps are one rank's. The latest was used. If they are not, end each name with its rank.".to_owned(),
            );
        }
        let mut everyone = RankSet::default();
        let stale = drop_stale(&mut dumps, &mut everyone);
        if !stale.is_empty() {
            warnings.push(format!(
                "The dumps of these ranks seem to be an earlier run's, and were left out: {}.",
                stale.abridged(8)
            ));
        }
        let mut lineup = Self { dumps, everyone, ..Self::default() };
        for dump in &lineup.dumps {
            lineup.dumped.insert(dump.rank);
        }
        lineup.everyone.merge(&lineup.dumped);
        for (index, lines) in lineup.join_groups().iter().enumerate() {
            lineup.measure(index, lines);
        }
        lineup
    }

    pub fn call(&self, at: At) -> &Call {
        &self.dumps[at.dump].calls[at.call]
    }

    pub fn undumped(&self) -> RankSet {
        self.everyone.without(&self.dumped)
    }

    pub fn dump_of(&self, rank: Rank) -> Option<usize> {
        self.dumps.binary_search_by_key(&rank, |dump| dump.rank).ok()
    }

    /// A rank's collective of this number in a group, if its digest has it.
    pub fn find(&self, dump: usize, group: usize, number: u64) -> Option<At> {
        let is_it = |call: &Call| call.group == group && call.number == number && call.is_collective();
        Some(At { dump, call: self.dumps[dump].calls.iter().rposition(is_it)? })
    }

    /// The other side of a send or a receive.
    pub fn peer(&self, call: &Call) -> Option<Rank> {
        let mut ranks = self.groups[call.group].ranks.ranges().iter();
        let mut place = call.peer?;
        ranks.find_map(|&(first, last)| match place.checked_sub(last - first) {
            Some(beyond @ 1..) => {
                place = beyond - 1;
                None
            }
            _ => Some(Rank(first + place)),
        })
    }

    /// Makes one group of what its members say. Gives, for each group, the dumps that speak of it and where.
    fn join_groups(&mut self) -> Vec<Vec<(usize, usize)>> {
        let mut all = Vec::new();
        for (index, dump) in self.dumps.iter().enumerate() {
            all.extend((0..dump.groups.len()).map(|place| (index, place)));
        }
        let line = |&(dump, place): &(usize, usize)| &self.dumps[dump].groups[place];
        // The parts of a split group share a name, so the members count too where they are known.
        all.order_by(|said| (line(said).name.as_str(), line(said).members.as_str()));
        let is_same = |one: &GroupLine, next: &GroupLine| {
            one.name == next.name && (one.members == next.members || one.members.is_empty() || one.is_world())
        };
        let joined: Vec<_> =
            all.chunk_by(|one, next| is_same(line(one), line(next))).map(<[_]>::to_vec).collect();
        let mut places: Vec<_> = self.dumps.iter().map(|dump| vec![0; dump.groups.len()]).collect();
        for (index, lines) in joined.iter().enumerate() {
            let fullest = lines.iter().map(line).max_by_key(|it| (it.line.is_some(), it.members.len()));
            let mut group = fullest.map(Group::new).unwrap_or_default();
            for &(dump, place) in lines {
                group.ranks.insert(self.dumps[dump].rank);
                places[dump][place] = index;
            }
            if let Some(Rank(highest)) = group.ranks.last().max(self.everyone.last())
                && fullest.is_some_and(GroupLine::is_world)
            {
                group.ranks.insert_range(0, highest);
            }
            self.everyone.merge(&group.ranks);
            self.groups.push(group);
        }
        for (dump, places) in self.dumps.iter_mut().zip(places) {
            for call in &mut dump.calls {
                call.group = places[call.group];
            }
        }
        joined
    }

    /// Works out how far each member of a group got.
    fn measure(&mut self, index: usize, lines: &[(usize, usize)]) {
        let (dumps, group) = (&self.dumps, &mut self.groups[index]);
        let (mut lowest_open, mut furthest, mut surely_finished) = (u64::MAX, 0, 0);
        for &(first, last) in group.ranks.ranges() {
            let start = dumps.partition_point(|dump| dump.rank.0 < first);
            for (dump, own) in dumps.iter().enumerate().skip(start).take_while(|(_, own)| own.rank.0 <= last)
            {
                let mut member = Member { dump, reached: 0, finished: 0 };
                for call in own.calls.iter().filter(|call| call.group == index && call.is_collective()) {
                    member.reached = member.reached.max(call.number);
                    if call.state.is_open() {
                        lowest_open = lowest_open.min(call.number);
                    } else if call.state == State::Finished && call.needs_everyone() {
                        surely_finished = surely_finished.max(call.number);
                    } else {
                        surely_finished = surely_finished.max(call.number.saturating_sub(1));
                    }
                }
                furthest = furthest.max(member.reached);
                group.members.push(member);
            }
        }
        for &(dump, place) in lines {
            let GroupLine { finished, line, .. } = dumps[dump].groups[place];
            if let Ok(at) = group.members.binary_search_by_key(&dump, |member| member.dump) {
                group.members[at].finished = finished;
            }
            if finished > group.finished {
                (group.finished, group.finished_at) = (finished, line);
            }
        }
        surely_finished = surely_finished.max(group.finished.saturating_sub(1));
        for member in &mut group.members {
            if member.reached == 0 && furthest > 0 {
                let dump = &dumps[member.dump];
                member.reached = by_counters(dump, group.id, lowest_open.min(furthest), furthest);
                member.finished = member.reached;
                if group.finished < member.finished && member.finished <= furthest {
                    (group.finished, group.finished_at) = (member.finished, Some(dump.heading));
                }
            }
            self.is_skewed |= member.reached > furthest || (1..surely_finished).contains(&member.reached);
        }
    }
}

impl Group {
    fn new(line: &GroupLine) -> Self {
        let GroupLine { name, description, id, .. } = line;
        let (label, family) = match description.as_str() {
            "" | "?" | "undefined" => (name.to_string(), format!("group {name}")),
            _ => (format!("{name} ({description})"), description.to_string()),
        };
        Self { name: name.to_string(), label, family, ranks: line.members(), id: *id, ..Self::default() }
    }
}

/// How far a rank got in a group that it has no calls of, where the others wait from `lowest` to `furthest`. Its
/// counters go by ids of its own, so another member's `id` is believed only if the count fits.
fn by_counters(dump: &Dump, id: Option<u64>, lowest: u64, furthest: u64) -> u64 {
    let counts = || dump.counters.iter().map(|&(_, count)| count);
    let of_id = dump.counters.iter().find(|(own, _)| Some(*own) == id).map_or(0, |&(_, count)| count);
    let fitting = lowest.saturating_sub(1)..=furthest;
    if fitting.contains(&of_id) {
        of_id
    } else if counts().any(|count| count == *fitting.start()) {
        *fitting.start()
    } else {
        let is_near = of_id.abs_diff(furthest) <= NEAR + furthest / 8;
        counts().filter(|count| fitting.contains(count)).min().unwrap_or(if is_near { of_id } else { 0 })
    }
}

/// A run writes over only some of an earlier run's dumps: not those of ranks that die, or that it does not have.
/// Gives the ranks of the dumps that it drops, and adds to `everyone` those that the latest run has too.
fn drop_stale(dumps: &mut Vec<Dump>, everyone: &mut RankSet) -> RankSet {
    fn world(dump: &Dump) -> &str {
        dump.groups.iter().find(|group| group.is_world()).map_or("", |group| &group.members)
    }
    let mut stale = RankSet::default();
    let Some(latest) = dumps.iter().max_by_key(|dump| dump.last_active) else { return stale };
    let (Some(now), latest_world) = (latest.last_active, world(latest).to_owned()) else { return stale };
    let patience = dumps.iter().map(|dump| dump.patience).max().unwrap_or(0);
    dumps.retain(|dump| {
        let is_other_size = !latest_world.is_empty() && !["", &latest_world].contains(&world(dump));
        // In one run, no rank is silent for two timeouts. Size alone does not tell, since Gloo's is a guess.
        let timeouts = if is_other_size { 1 } else { 2 };
        let is_stale =
            dump.last_active.map_or(is_other_size, |time| patience > 0 && (now - time) / timeouts > patience);
        if is_stale {
            stale.insert(dump.rank);
            if !is_other_size {
                everyone.insert(dump.rank);
            }
        }
        !is_stale
    });
    stale
}
