//! Reads an envelope's message again, with the entries of the programs that the job turned out to run.
//!
//! A banner may stand in another file or after the message, so this waits for the end. By then repeats are folded,
//! so the entries cost a healthy log nothing, and a flood no more than one report.

use std::sync::Arc;

use super::event::Event;
use super::origin::{Labels, Line};
use super::signature::absorb_fields;
use super::tone::Tone;
use crate::knowledge::{Cue, Knowledge, Nature, Rule, Scope};
use crate::pattern::Pattern;
use crate::report::Class;

/// Lets the first of `entries` that knows the event's message take it over. Returns whether one did.
pub fn apply(entries: &[&Arc<Rule>], event: &mut Event, knowledge: &Knowledge) -> bool {
    // A group's rules come first, here too.
    let is_settled_locally = event.rule.group.is_some() && !event.rule.matcher.wraps;
    if !event.opener().matcher.wraps || is_settled_locally {
        return false;
    }
    let has_fact =
        |(name, wanted): (&String, &Pattern)| event.fact(name).is_some_and(|it| wanted.is_match(it));
    // An entry for `anywhere` may have it already, and its pack's fallback knows less.
    let own = &event.rule;
    let is_fallback = |entry: &Rule| {
        own.matcher.scope == Scope::AnyMessage
            && entry.pack == own.pack
            && entry.matcher.breadth > own.matcher.breadth
    };
    let fitting =
        entries.iter().filter(|entry| !is_fallback(entry) && entry.matcher.given.iter().all(has_fact));
    // A paste often stops short of the end of its report, and a later line of it may be the known one.
    let longer = event.words.unconfirmed.as_deref().filter(|_| own.matcher.wraps);
    let knows = |text| fitting.clone().find_map(|&entry| Some((text, entry, entry.matcher.fields(text)?)));
    let Some((message, entry, fields)) = knows(event.text()).or_else(|| knows(longer?)) else { return false };
    let longer = (message != event.text()).then(|| message.to_owned());
    let line =
        Line { text: message, labels: Labels::default(), number: event.extent.span.first_line, glued: false };
    let mut cause = Event::new(entry.clone(), &line, knowledge);
    absorb_fields(&mut cause, fields, &line, knowledge);
    // A rule for any program may have got there first.
    event.gist.nature = event.opener().meaning.kind;
    event.adopt_cause(*cause);
    if let Some(whole) = longer {
        event.set_message(&whole);
    }
    event.settle();
    if event.gist.is_logged_low && event.gist.nature == Nature::Error {
        event.gist.nature = Nature::Suspect;
    }
    // A harmless passage needs no weighing. Any other is still only the reason if its place says so.
    if event.gist.nature == Nature::Noise {
        event.signs = None;
    } else if let Some(signs) = &mut event.signs {
        (signs.is_known, event.gist.nature) = (true, Nature::Suspect);
    }
    true
}

/// Where no rule says more than that the program stopped or threw, the words of its message may give the class.
pub fn heed_words(event: &mut Event, knowledge: &Knowledge) {
    let is_general = matches!(event.gist.class, Some(Class::Abort | Class::UncaughtException));
    let Some(message) = &event.words.message else { return };
    if !is_general || !event.rule.matcher.wraps || event.rule.group.is_some() || event.signs.is_some() {
        return;
    }
    let phrases = &knowledge.tables.phrases;
    // A package that names an exception after a mistake raises it on purpose. A language's own may be any bug.
    let names_a_mistake = |name: &str| {
        name.contains('.') && !name.starts_with("java") && Tone::of(name, phrases).class.is_some()
    };
    let is_deliberate =
        event.gist.class == Some(Class::Abort) || event.fact("exception").is_some_and(names_a_mistake);
    let tone = Tone::of(message, phrases);
    event.gist.is_only_a_banner = tone.has(Cue::Banner);
    let class = tone.class_as_a_reason(false);
    if class != Class::Abort && !tone.has(Cue::Slip) && (is_deliberate || tone.has_firm_class()) {
        (event.gist.class, event.gist.is_classed_by_words) = (Some(class), true);
    }
}
