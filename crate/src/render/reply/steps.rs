//! The fix: a group's steps above all, then as many of the packs' as fit.

use super::draft::{Draft, Section};
use super::plain::{indented, prose, sentences_within};
use crate::report::{Finding, Step};
use crate::text::{clipped, is_disruptive};

/// A finding's steps that are not in the draft yet.
pub struct Steps<'a> {
    /// Each with its place among them all.
    of_group: Vec<(usize, &'a Step)>,
    /// The last is the next. A step may lean on the one before it, so none is passed over.
    of_packs: Vec<(usize, &'a Step)>,
}

impl<'a> Steps<'a> {
    pub fn of(finding: &'a Finding, is_open: bool) -> Self {
        let (of_group, mut of_packs): (Vec<_>, Vec<_>) =
            finding.next.iter().enumerate().partition(|(_, step)| step.group.is_some());
        if is_open {
            // The commands gather what the request already asks for.
            of_packs.retain(|(_, step)| step.command.is_none());
            of_packs.truncate(1);
        }
        of_packs.reverse();
        Self { of_group, of_packs }
    }

    pub fn add_groups(&mut self, draft: &mut Draft) {
        for (done, &(place, step)) in self.of_group.iter().enumerate() {
            // A long one leaves room for those after it.
            let share = draft.room() / (self.of_group.len() - done).min(2);
            add_somehow(draft, place, step, share);
        }
    }

    pub fn add_first(&mut self, draft: &mut Draft) {
        if let Some((place, step)) = self.of_packs.pop() {
            add_somehow(draft, place, step, draft.room());
        }
    }

    pub fn drop_the_rest(&mut self) {
        self.of_packs.clear();
    }

    pub fn add_next(&mut self, draft: &mut Draft) {
        let Some((place, step)) = self.of_packs.pop() else { return };
        if !forms_of(step).into_iter().any(|form| draft.add(Section::Step(place), form)) {
            self.drop_the_rest();
        }
    }
}

/// Adds the step within `room`, if need be as the start of its text alone.
fn add_somehow(draft: &mut Draft, place: usize, step: &Step, room: usize) {
    let fitting = forms_of(step).into_iter().find(|form| form.len() <= room);
    let text = words_of(step);
    let start = || {
        sentences_within(&text, room).unwrap_or_else(|| clipped(&text, room.saturating_sub('…'.len_utf8())))
    };
    draft.add(Section::Step(place), fitting.unwrap_or_else(start));
}

/// The job's owner has a ticket in front of them, and no analysis.
fn words_of(step: &Step) -> String {
    prose(&step.text.replace("to this analysis", "to this ticket"))
}

/// The step with its diff, and without. A command or a diff is given exactly, or not at all.
fn forms_of(step: &Step) -> Vec<String> {
    let is_plain = |text: &&String| !text.contains(|c| c != '\n' && is_disruptive(c));
    let mut text = words_of(step);
    if step.group.is_some()
        && text.is_empty()
        && let Some(url) = &step.url
    {
        text = format!("See {}", prose(url));
    }
    for line in step.command.iter().filter(is_plain).flat_map(|command| command.lines()) {
        text += &format!("\n{}", indented(line));
    }
    let with_diff =
        step.diff.as_ref().filter(is_plain).map(|diff| format!("{text}\n\n{}", diff.trim_end_matches('\n')));
    with_diff.into_iter().chain([text]).collect()
}
