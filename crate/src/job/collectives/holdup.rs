//! Follows who waits for whom to the ranks that hold the rest up. `docs/flight-recorder.md` gives the rules.

use std::cmp::Ordering;

use super::lineup::{At, Lineup};
use super::waits::{Stand, sides};
use crate::read::dump::State;
use crate::report::{Rank, RankSet};

/// So few missing dumps are no accident of collecting them: at most a node's, and one in eight.
const FEW_UNDUMPED: u64 = 8;
/// How many reasons are kept. The suspects of further ones still count.
const REASONS: usize = 6;

#[derive(Default)]
pub struct Holdup {
    pub suspects: RankSet,
    /// The other ranks that wait.
    pub waiting: RankSet,
    /// The strongest first. There is at least one.
    pub reasons: Vec<Reason>,
}

/// What singles some ranks out.
pub struct Reason {
    pub why: Why,
    pub ranks: RankSet,
    /// The call in question, as they made it, or else as another rank did.
    pub call: At,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Why {
    /// They made this call, where other members made another.
    Differs,
    /// They have not made it, and wait for nothing.
    Absent,
    /// It is still unfinished for them, though other members have finished it.
    Overtaken,
    /// It needs them, and they have no dump.
    Undumped,
    /// All have made it, but their GPUs have not started it.
    Unstarted,
    /// All have made it, and they alone went on to make fewer calls.
    Lagging,
    /// They wait in it for ranks that in turn wait for them.
    Circular,
    /// All have made it, and none has finished it.
    Jammed,
}

/// What the logs add.
pub struct Told {
    pub has_timed_out: bool,
    /// The ranks that report a timeout, and so were alive and waiting.
    pub waiting: RankSet,
    /// Whether a dump that is not here may just have been left out.
    pub is_partial: bool,
}

struct Search<'a> {
    lineup: &'a Lineup,
    stands: &'a [Stand],
    told: &'a Told,
    found: Holdup,
}

impl Holdup {
    /// `None` if nothing waits, or if a job that is still running could look the same.
    pub fn of(lineup: &Lineup, stands: &[Stand], told: &Told) -> Option<Self> {
        let mut search = Search { lineup, stands, told, found: Self::default() };
        for stand in stands {
            search.found.waiting.merge(&stand.ranks);
        }
        let is_stuck = told.has_timed_out || (told.is_partial && !stands.is_empty());
        if !search.mismatches() && (is_stuck || !lineup.is_skewed) {
            let is_anyone_absent = stands.iter().any(|stand| !stand.absent.is_empty());
            let overtaken = if is_stuck || is_anyone_absent { search.overtaken() } else { Vec::new() };
            search.absent(&overtaken);
            for at in overtaken {
                search.blame_rank(Why::Overtaken, lineup.dumps[at.dump].rank, at);
            }
            search.undumped();
            if is_stuck || is_anyone_absent {
                search.dead_ends(is_stuck);
            }
        }
        let Self { suspects, mut waiting, reasons } = search.found;
        waiting.merge(&told.waiting);
        (!reasons.is_empty()).then(|| Self { waiting: waiting.without(&suspects), suspects, reasons })
    }

    pub fn why(&self) -> Why {
        self.reasons[0].why
    }

    /// The first rank that is at fault by itself. Of ranks that only disagree or share a fate, none is.
    pub fn culprit(&self) -> Option<Rank> {
        let is_each_at_fault = matches!(self.why(), Why::Absent | Why::Overtaken);
        if is_each_at_fault || self.suspects.len() == 1 { self.reasons[0].ranks.first() } else { None }
    }
}

impl Search<'_> {
    fn blame(&mut self, why: Why, ranks: &RankSet, call: At) {
        let ranks = ranks.without(&self.found.suspects);
        if ranks.is_empty() {
            return;
        }
        self.found.suspects.merge(&ranks);
        let (lineup, reasons) = (self.lineup, &mut self.found.reasons);
        let place = |at| (lineup.call(at).group, lineup.call(at).number);
        let is_same =
            |known: &Reason| known.why == why && why != Why::Differs && place(known.call) == place(call);
        match reasons.iter().position(is_same) {
            Some(known) => reasons[known].ranks.merge(&ranks),
            None if reasons.len() < REASONS => reasons.push(Reason { why, ranks, call }),
            None => {}
        }
    }

    fn blame_rank(&mut self, why: Why, rank: Rank, call: At) {
        let mut ranks = RankSet::default();
        ranks.insert(rank);
        self.blame(why, &ranks, call);
    }

    /// Gives whether there are any. With no majority, every side is a suspect.
    fn mismatches(&mut self) -> bool {
        for stand in self.stands {
            let sides = sides(self.lineup, stand.calls[0]);
            if let [most, next, ..] = &sides[..] {
                for side in &sides[usize::from(most.ranks.len() > next.ranks.len())..] {
                    self.blame(Why::Differs, &side.ranks, side.call);
                }
            }
        }
        !self.found.reasons.is_empty()
    }

    /// The first call of each rank that has several unfinished collectives that others have finished. One
    /// alone may be a victim's, since a collective can end on some ranks and not on others.
    fn overtaken(&self) -> Vec<At> {
        let mut found = Vec::new();
        for (dump, own) in self.lineup.dumps.iter().enumerate() {
            let mut passed = (0..own.calls.len()).filter(|&at| {
                let call = &own.calls[at];
                call.state.is_open()
                    && call.needs_everyone()
                    && call.number <= self.lineup.groups[call.group].finished
            });
            if let Some(call) = passed.next()
                && (self.told.is_partial || passed.next().is_some())
            {
                found.push(At { dump, call });
            }
        }
        found
    }

    /// The ranks that some unfinished call needs, and that wait in none. What an `overtaken` rank says is out of date.
    fn absent(&mut self, overtaken: &[At]) {
        let lineup = self.lineup;
        let mut idle = RankSet::default();
        for dump in lineup.dumps.iter().filter(|dump| dump.is_idle && !self.found.waiting.contains(dump.rank))
        {
            idle.insert(dump.rank);
        }
        let busy = lineup.dumped.without(&idle);
        // A collective shows that a member never made it. A send or a receive only suggests it, so it comes second.
        for is_collective in [true, false] {
            for stand in
                self.stands.iter().filter(|it| lineup.call(it.calls[0]).is_collective() == is_collective)
            {
                if is_collective || overtaken.iter().all(|at| at.dump != stand.calls[0].dump) {
                    self.blame(Why::Absent, &stand.absent.without(&busy), stand.calls[0]);
                }
            }
        }
        for (index, group) in lineup.groups.iter().enumerate() {
            let open =
                group.members.iter().filter_map(|member| lineup.find(member.dump, index, member.reached));
            let latest =
                open.filter(|&at| lineup.call(at).state.is_open()).max_by_key(|&at| lineup.call(at).number);
            let Some(latest) = latest else { continue };
            for member in group.members.iter().filter(|member| member.reached < lineup.call(latest).number) {
                let rank = lineup.dumps[member.dump].rank;
                if idle.contains(rank) {
                    self.blame_rank(Why::Absent, rank, latest);
                }
            }
        }
    }

    /// Dumps get lost, so a rank without one is a suspect only if it is one of few, or nothing else explains a wait.
    fn undumped(&mut self) {
        let (lineup, told) = (self.lineup, self.told);
        let (all, lacking) = (lineup.everyone.len(), lineup.everyone.len() - lineup.dumped.len());
        let is_unexplained = self.found.reasons.is_empty();
        let are_few = lacking <= FEW_UNDUMPED.min(all / FEW_UNDUMPED) && !told.is_partial;
        let is_telling = told.has_timed_out || told.is_partial || 2 * lacking <= all;
        for stand in self.stands {
            // Where only some dumps are here, a wait that they explain is likelier than one that they cannot.
            let is_open =
                is_unexplained && (!told.is_partial || self.stands.iter().all(|it| it.absent.is_empty()));
            if are_few || (is_open && is_telling && stand.needs().is_empty()) {
                self.blame(Why::Undumped, &stand.undumped.without(&told.waiting), stand.calls[0]);
            }
        }
    }

    /// Waits that lead to no suspect end in a call that has all its ranks, or go round.
    fn dead_ends(&mut self, is_stuck: bool) {
        let is_whole = |stand: &&Stand| {
            stand.needs().is_empty() && stand.undumped.is_empty() && !stand.ranks.meets(&self.found.suspects)
        };
        let ends: Vec<_> = self.stands.iter().filter(is_whole).collect();
        for stand in &ends {
            self.odd_ones_in(stand);
        }
        if !self.found.reasons.is_empty() {
            return;
        }
        if is_stuck {
            for stand in &ends {
                self.blame(Why::Jammed, &stand.ranks, stand.calls[0]);
            }
        }
        if self.stands.iter().all(|stand| !stand.needs().is_empty()) {
            self.circle(is_stuck);
        }
    }

    fn odd_ones_in(&mut self, stand: &Stand) {
        let (lineup, call) = (self.lineup, self.lineup.call(stand.calls[0]));
        let is_timed = stand.calls.iter().any(|&at| lineup.call(at).state == State::Started);
        // A rank that lacks calls which its fellows went on to make has stopped for a reason of its own.
        let mut lagging = RankSet::default();
        for group in &lineup.groups {
            if !stand.ranks.meets(&group.ranks) {
                continue;
            }
            let fellows =
                || group.members.iter().filter(|member| stand.ranks.contains(lineup.dumps[member.dump].rank));
            let furthest = fellows().map(|member| member.reached).max().unwrap_or(0);
            for member in fellows().filter(|member| (1..furthest).contains(&member.reached)) {
                lagging.insert(lineup.dumps[member.dump].rank);
            }
        }
        for &at in &stand.calls {
            let rank = lineup.dumps[at.dump].rank;
            if is_timed {
                if lineup.call(at).state == State::Unfinished {
                    self.blame_rank(Why::Unstarted, rank, at);
                }
            } else if call.needs_everyone() && call.number <= lineup.groups[call.group].finished {
                self.blame_rank(Why::Overtaken, rank, at);
            } else if lagging.contains(rank) && 2 * lagging.len() <= stand.ranks.len() {
                self.blame_rank(Why::Lagging, rank, at);
            }
        }
    }

    /// Walks from stand to stand until one comes again.
    fn circle(&mut self, is_stuck: bool) {
        let (mut path, mut next) = (Vec::new(), 0);
        while !path.contains(&next) {
            path.push(next);
            let Some(stand) = self.stands.get(next) else { return };
            let needs = stand.needs_most();
            let Some(needed) = self.stands.iter().position(|other| other.ranks.meets(needs)) else { return };
            next = needed;
        }
        let circle: Vec<_> = path.iter().skip_while(|&&at| at != next).map(|&at| &self.stands[at]).collect();
        // Sends and receives in a batch run together, so one that is queued does not wait its turn.
        let is_true =
            |stand: &&Stand| !stand.absent.is_empty() || self.lineup.call(stand.calls[0]).is_collective();
        if circle.iter().all(is_true) {
            let strays = strays(&circle);
            for &at in circle.iter().flat_map(|stand| &stand.calls) {
                let rank = self.lineup.dumps[at.dump].rank;
                if strays.contains(rank) {
                    self.blame_rank(Why::Circular, rank, at);
                }
            }
        } else if is_stuck {
            for stand in circle {
                self.blame(Why::Jammed, &stand.ranks, stand.calls[0]);
            }
        }
    }
}

/// The smallest minority on a circle: ranks that skipped a call of their group's, or that made one of their own.
fn strays(circle: &[&Stand]) -> RankSet {
    // Where every rank has made every call, they disagree only on the order.
    let is_any_skipped = circle.iter().any(|stand| !stand.absent.is_empty());
    let mut minorities = Vec::new();
    for (place, stand) in circle.iter().enumerate() {
        let mut minority = stand.ranks.clone();
        if !stand.absent.is_empty() {
            let (made, next) = (stand.ranks.len() + stand.queued.len(), circle[(place + 1) % circle.len()]);
            let skipped = next.ranks.without(&next.ranks.without(&stand.absent));
            match stand.absent.len().cmp(&made) {
                Ordering::Less => minority = skipped,
                Ordering::Equal => minority.merge(&skipped),
                Ordering::Greater => {}
            }
        } else if is_any_skipped {
            continue;
        }
        minorities.push(minority);
    }
    let (fewest, mut strays) = (minorities.iter().map(RankSet::len).min(), RankSet::default());
    for minority in minorities.iter().filter(|minority| Some(minority.len()) == fewest) {
        strays.merge(minority);
    }
    strays
}
