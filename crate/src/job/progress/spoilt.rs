//! Makes a report of results that ended up as NaN or out of all range, which no line of the log complains of.

use super::Track;
use crate::job::Job;
use crate::knowledge::Knowledge;
use crate::read::origin::{Line, without_prefixes};
use crate::read::{Event, Transcript};

impl Job {
    /// `tracks` are those of the current file, the first to go wrong first.
    pub(super) fn report_spoilt(&mut self, tracks: &[Track], knowledge: &Knowledge) {
        let mut blow_ups = tracks.iter().filter_map(|track| track.blow_up.as_ref());
        let Some(blow_up) = blow_ups.find(|it| it.spoils) else { return };
        let shown = blow_up.not_finite.as_ref().unwrap_or(&blow_up.onset);
        let rule = if blow_up.not_finite.is_some() { "progress-not-finite" } else { "progress-runaway" };
        let (_, text) = without_prefixes(&shown.text);
        let text = text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        // One rank is followed for all, so it is no culprit.
        let line = Line { text: &text, labels: Default::default(), number: shown.line, glued: false };
        let mut event = Event::new(knowledge.rule(rule), &line, knowledge);
        event.add_fact("place", &shown.place);
        event.add_fact("state", blow_up.state);
        let mut transcript = Transcript::default();
        transcript.push(shown.line, &shown.text);
        self.fold_in(&mut event, &transcript);
    }
}
