//! Makes one report of a holdup and of the timeouts that it caused.

use super::holdup::{Holdup, Reason, Told, Why};
use super::lineup::{At, Lineup};
use super::waits::{sides, stands};
use super::{Collectives, Given};
use crate::job::{Fold, Job};
use crate::knowledge::{Knowledge, Nature, Trait};
use crate::read::origin::{Line, without_prefixes};
use crate::read::{Event, Transcript, python_frame};
use crate::report::{RankSet, Span};

/// How many ranges of ranks a title names.
const TITLE_RANGES: usize = 4;
/// How many of the waits that lead to a holdup are cited.
const CITED_STANDS: usize = 4;

impl Job {
    /// Lines the dumps up, once the logs' ranks are known.
    pub(in crate::job) fn compare_dumps(&mut self, knowledge: &Knowledge) {
        let given = std::mem::take(&mut self.collectives.given);
        if given.is_empty() {
            return;
        }
        let (mut dumps, mut texts) = (Vec::new(), Vec::new());
        for Given { dump, text } in given {
            texts.push((dump.heading, text));
            dumps.push(dump);
        }
        let pack = knowledge.rule("flight-recorder-dump").pack;
        // A timeout at start-up has a party of its own, and is about no collective.
        let is_timeout = |fold: &Fold| {
            let rule = &fold.event.rule;
            rule.pack == pack && rule.is(Trait::Waiting) && rule.meaning.party.is_none()
        };
        let is_partial = self.collectives.is_partial || self.has_gaps();
        let mut told = Told { has_timed_out: false, waiting: RankSet::default(), is_partial };
        for fold in self.folds.iter().filter(|fold| is_timeout(fold)) {
            told.has_timed_out = true;
            told.waiting.merge(&fold.ranks);
        }
        let lineup = Lineup::of(dumps, &mut self.warnings);
        let stands = stands(&lineup, told.has_timed_out);
        let has_completed = !told.has_timed_out && self.completions().next().is_some();
        let holdup = if has_completed { None } else { Holdup::of(&lineup, &stands, &told) };
        self.collectives = Collectives { is_partial, lineup, stands, holdup, ..Collectives::default() };

        let Some(mut event) = self.holdup_event(&texts, knowledge) else { return };
        let Some(first) = self.folds.iter().find(|fold| is_timeout(fold)) else {
            let mut fold = Fold::of(&event);
            fold.add(&event);
            fold.add_ranks(&event, None);
            fold.arrivals.pour_into(&mut fold.ranks);
            return self.folds.push(fold);
        };
        // The timeouts keep their lines, processes and place in the order of events, and learn what they were about.
        event.set_message(first.event.text());
        event.gist.device = first.event.gist.device;
        event.add_fact("state", "timed out");
        for fold in self.folds.iter_mut().filter(|fold| is_timeout(fold)) {
            fold.event = event.clone();
        }
    }

    /// `texts` are each dump's heading and lines.
    fn holdup_event(&mut self, texts: &[(Span, Transcript)], knowledge: &Knowledge) -> Option<Event> {
        let all = &self.collectives;
        let (lineup, holdup) = (&all.lineup, all.holdup.as_ref()?);
        let text_around = |span: Span| {
            let has_it = |(heading, text): &&(Span, Transcript)| {
                heading.file == span.file && text.numbers().any(|number| number == span.first_line)
            };
            let lines = texts.iter().find(has_it).into_iter().flat_map(|(_, text)| text.lines());
            lines.skip_while(move |(number, _)| *number < span.first_line)
        };
        let cited: Vec<_> = holdup.reasons.iter().flat_map(|reason| all.evidence(reason)).collect();
        let own = all.own_call(&holdup.reasons[0]);
        let first = own.map_or(cited[0], |at| lineup.call(at).line);
        let (_, text) = without_prefixes(text_around(first).next()?.1);
        let line = Line { text, labels: Default::default(), number: first.first_line, glued: false };
        let mut event = Event::new(knowledge.rule(rule_id(holdup)), &line, knowledge);
        event.extent.span = first;
        if own.is_some() {
            for (number, raw) in text_around(first).skip(1) {
                let Some((_, frame)) = python_frame(raw.trim_end()) else { break };
                event.stacks.push(frame, number);
                event.extent.span.last_line = number;
                self.cited.keep(Nature::Fault, first.file, number, raw);
            }
        }
        event.extent.lines.push(event.extent.span);
        for span in [first].into_iter().chain(cited) {
            if span != first && !event.extent.lines.contains(&span) {
                event.extent.lines.push(span);
            }
            self.cited.keep(Nature::Fault, span.file, span.first_line, text_around(span).next()?.1);
        }
        // A title that says what ranks did cannot speak for those without a dump.
        let seen = holdup.suspects.without(&lineup.undumped());
        let titled = if seen.is_empty() { &holdup.suspects } else { &seen };
        let noun = if titled.len() == 1 { "Rank" } else { "Ranks" };
        event.add_fact("suspects", &format!("{noun} {}", titled.abridged(TITLE_RANGES)));
        Some(*event)
    }
}

fn rule_id(holdup: &Holdup) -> &'static str {
    let has_stalled = |reason: &Reason| matches!(reason.why, Why::Overtaken | Why::Unstarted | Why::Lagging);
    match holdup.why() {
        // That is true of them all, where the suspects are of several kinds.
        _ if holdup.reasons.iter().any(has_stalled) => "flight-recorder-stalled",
        Why::Differs => "flight-recorder-mismatch",
        Why::Circular => "flight-recorder-circle",
        Why::Absent => "flight-recorder-absent",
        Why::Undumped => "flight-recorder-no-dump",
        Why::Overtaken | Why::Unstarted | Why::Lagging => "flight-recorder-stalled",
        Why::Jammed => "flight-recorder-jam",
    }
}

impl Collectives {
    /// The call at which the first of a reason's ranks was last seen.
    pub fn own_call(&self, reason: &Reason) -> Option<At> {
        match reason.why {
            Why::Undumped => None,
            Why::Absent => {
                let dump = self.lineup.dump_of(reason.ranks.first()?)?;
                Some(At { dump, call: self.lineup.dumps[dump].calls.len().checked_sub(1)? })
            }
            _ => Some(reason.call),
        }
    }

    /// The lines that show a reason, which are enough for the reader of a link to find it again.
    pub fn evidence(&self, reason: &Reason) -> Vec<Span> {
        let (lineup, mut calls, mut lines) = (&self.lineup, vec![reason.call], Vec::new());
        match reason.why {
            Why::Absent => {
                let dump = reason.ranks.first().and_then(|rank| lineup.dump_of(rank));
                lines.extend(dump.map(|dump| lineup.dumps[dump].heading));
            }
            Why::Differs => calls.extend(self.rival(reason).map(|(call, _)| call)),
            Why::Overtaken => lines.extend(lineup.groups[lineup.call(reason.call).group].finished_at),
            Why::Circular => calls.extend(self.circle(reason)),
            Why::Undumped | Why::Unstarted | Why::Lagging | Why::Jammed => {}
        }
        lines.extend(calls.iter().map(|&at| lineup.call(at).line));
        for at in calls {
            let name = &lineup.groups[lineup.call(at).group].name;
            lines.extend(
                lineup.dumps[at.dump].groups.iter().find(|group| group.name == *name).and_then(|it| it.line),
            );
        }
        lines
    }

    /// For ranks whose call differs: the commonest other call, and who made it.
    pub fn rival(&self, reason: &Reason) -> Option<(At, RankSet)> {
        let side =
            sides(&self.lineup, reason.call).into_iter().find(|side| !side.ranks.meets(&reason.ranks))?;
        Some((side.call, side.ranks))
    }

    /// The calls that a reason's ranks wait for, each by way of the one before, until the waits come back to them.
    pub fn circle(&self, reason: &Reason) -> Vec<At> {
        let (mut calls, mut last) = (Vec::new(), reason.call);
        while calls.len() < CITED_STANDS
            && let Some(next) = self.awaited_by(last)
        {
            calls.push(next);
            if reason.ranks.contains(self.lineup.dumps[next.dump].rank) {
                break;
            }
            last = next;
        }
        calls
    }

    fn awaited_by(&self, call: At) -> Option<At> {
        let needs = self.stands.iter().find(|stand| stand.calls.contains(&call))?.needs_most();
        let mut calls = self.stands.iter().find(|stand| stand.ranks.meets(needs))?.calls.iter().copied();
        calls.find(|at| needs.contains(self.lineup.dumps[at.dump].rank))
    }
}
