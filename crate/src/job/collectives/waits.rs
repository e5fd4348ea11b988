//! Where each rank stands, and whom it needs there.
//!
//! A rank's program runs ahead of its GPU, so it may have many unfinished calls. It stands at the oldest.

use super::lineup::{At, Lineup};
use crate::read::dump::{BATCH_END, Call, State};
use crate::report::{Rank, RankSet};
use crate::text::Order;

/// The ranks that wait in one collective, or in one send and its receive.
#[derive(Default)]
pub struct Stand {
    /// Each one's call, in order of rank.
    pub calls: Vec<At>,
    pub ranks: RankSet,
    /// The ranks that it needs, and that have not made the call.
    pub absent: RankSet,
    /// Those that have made it, behind an older call in which they wait.
    pub queued: RankSet,
    /// Those that have no dump.
    pub undumped: RankSet,
}

pub fn stands(lineup: &Lineup, has_timed_out: bool) -> Vec<Stand> {
    let mut oldest: Vec<_> = (0..lineup.dumps.len()).filter_map(|dump| oldest_call(lineup, dump)).collect();
    let meeting = |&at: &At| {
        let (call, own) = (lineup.call(at), lineup.dumps[at.dump].rank);
        let peer = lineup.peer(call).unwrap_or(own);
        let pair = if call.operation == "send" { (own, peer) } else { (peer, own) };
        if call.is_collective() { (call.group, call.number, None) } else { (call.group, 0, Some(pair)) }
    };
    oldest.order_by(meeting);
    let mut stands = Vec::new();
    for calls in oldest.chunk_by(|one, next| meeting(one) == meeting(next)) {
        let stand = Stand::of(calls, lineup);
        // A last call that has ended was no success if it lacked a member, or the members disagreed.
        let has_failed = !stand.absent.is_empty()
            || (has_timed_out && !stand.undumped.is_empty())
            || sides(lineup, calls[0]).len() > 1;
        if has_failed || calls.iter().any(|&at| lineup.call(at).state.is_open()) {
            stands.push(stand);
        }
    }
    stands
}

fn oldest_call(lineup: &Lineup, dump: usize) -> Option<At> {
    let calls = &lineup.dumps[dump].calls;
    let may_have_failed = calls.last().is_some_and(|last| last.state == State::Ended && last.is_collective());
    let call = calls.iter().position(|call| call.state.is_open());
    Some(At { dump, call: call.or(may_have_failed.then(|| calls.len() - 1))? })
}

impl Stand {
    fn of(calls: &[At], lineup: &Lineup) -> Self {
        let mut stand = Self { calls: calls.to_vec(), ..Self::default() };
        for at in calls {
            stand.ranks.insert(lineup.dumps[at.dump].rank);
        }
        let call = lineup.call(calls[0]);
        if !call.is_collective() {
            if let Some(peer) = lineup.peer(call).filter(|&peer| !stand.ranks.contains(peer)) {
                stand.need_peer(peer, call, lineup);
            }
            return stand;
        }
        let group = &lineup.groups[call.group];
        stand.undumped = group.ranks.without(&lineup.dumped);
        for member in &group.members {
            let dump = &lineup.dumps[member.dump];
            if member.reached < call.number {
                stand.absent.insert(dump.rank);
            } else if member.finished < call.number && !dump.is_idle && !stand.ranks.contains(dump.rank) {
                stand.queued.insert(dump.rank);
            }
        }
        stand
    }

    fn need_peer(&mut self, peer: Rank, call: &Call, lineup: &Lineup) {
        let Some(dump) = lineup.dump_of(peer) else { return self.undumped.insert(peer) };
        let answers = |other: &Call| {
            other.state.is_open()
                && other.group == call.group
                && other.operation != call.operation
                && lineup.peer(other) == self.ranks.first()
        };
        if lineup.dumps[dump].calls.iter().any(answers) {
            self.queued.insert(peer)
        } else {
            self.absent.insert(peer)
        }
    }

    /// Those that have not made the call, if there are any.
    pub fn needs_most(&self) -> &RankSet {
        if self.absent.is_empty() { &self.queued } else { &self.absent }
    }

    /// The ranks with a dump that it waits for.
    pub fn needs(&self) -> RankSet {
        let mut needs = self.absent.clone();
        needs.merge(&self.queued);
        needs
    }

    /// Those, and the ranks with none.
    pub fn awaited(&self) -> RankSet {
        let mut awaited = self.needs();
        awaited.merge(&self.undumped);
        awaited
    }
}

/// The ranks that made one and the same call.
pub struct Side {
    pub call: At,
    pub ranks: RankSet,
}

/// The group's calls that have the number of this collective, sorted by what they are. The commonest comes first.
pub fn sides(lineup: &Lineup, at: At) -> Vec<Side> {
    /// More kinds of call than this would say nothing new.
    const MOST: usize = 16;
    let (call, mut sides) = (lineup.call(at), Vec::<Side>::new());
    if !call.is_collective() {
        return sides;
    }
    for member in &lineup.groups[call.group].members {
        let Some(own) = lineup.find(member.dump, call.group, call.number) else { continue };
        let (made, rank) = (lineup.call(own), lineup.dumps[member.dump].rank);
        // A batch does not say what is in it.
        if made.operation == BATCH_END {
            continue;
        }
        let is_same = |side: &Side| {
            let other = lineup.call(side.call);
            other.kind() == made.kind() && other.shared_payload() == made.shared_payload()
        };
        let place = sides.iter().position(is_same).unwrap_or(sides.len());
        if place == sides.len() && place < MOST {
            sides.push(Side { call: own, ranks: RankSet::default() });
        }
        if let Some(side) = sides.get_mut(place) {
            side.ranks.insert(rank);
        }
    }
    sides.order_by(|side| u64::MAX - side.ranks.len());
    sides
}
