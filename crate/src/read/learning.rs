//! Chooses the [`Margin`] to cut off a file's lines: the one behind which the most messages are recognised.

use super::Recogniser;
use super::format::Context;
use super::origin::{Line, Margin, Mark, Splitter, display_text};
use super::scan::Before;
use super::stack::parse_frame;
use crate::knowledge::{Breadth, Trait};
use crate::limits;

/// `head` is the start of the file.
pub fn margin_of(head: &str, recogniser: &Recogniser) -> Margin {
    let lines: Vec<_> = head.lines().filter(|line| !line.trim_ascii().is_empty()).collect();
    let half = limits::SAMPLED_LINES / 2;
    let (first, rest) = lines.split_at(half.min(lines.len()));
    let sample = first.iter().chain(&rest[rest.len().saturating_sub(half)..]);
    let plain: Vec<_> =
        sample.map(|line| display_text(&line[..line.floor_char_boundary(limits::QUOTE_BYTES)])).collect();
    let plain: Vec<_> = plain.iter().map(String::as_str).collect();
    let proposals = if plain.is_empty() { Vec::new() } else { Margin::proposals(&plain) };
    if proposals.is_empty() {
        return Margin::default();
    }
    let before = Before::default();
    let context = Context::new(recogniser, &before);
    let clarity_behind = |margin: &Margin| {
        let (mut splitter, mut total) = (Splitter::behind(margin.clone()), 0);
        for raw in &plain {
            splitter.split(0, raw, |line| total += clarity(line, &context));
        }
        total
    };
    let (mut best, mut most) = (Margin::default(), clarity_behind(Margin::NONE));
    for proposal in proposals {
        let clarity = clarity_behind(&proposal.margin);
        if clarity > most || (clarity == most && proposal.is_plain) {
            (best, most) = (proposal.margin, clarity);
        }
    }
    best
}

/// How much is understood of one line.
fn clarity(line: &Line<'_>, context: &Context<'_>) -> usize {
    let labels = line.labels;
    let of_labels =
        usize::from(labels.mark != Mark::None) + usize::from(labels.rank.or(labels.number).is_some());
    let of_report = context.report_at(line).map_or(0, |event| {
        let of_rule = match event.rule.matcher.breadth {
            _ if event.rule.is(Trait::Vague) || event.rule.is(Trait::StackOnly) => 1,
            Breadth::General => 2,
            Breadth::Broad => 3,
            Breadth::Exact => 4,
        };
        let who = &event.source.who;
        let captured = [who.rank.is_some(), who.pid.is_some(), who.host.is_some(), event.position.is_some()];
        of_rule + captured.into_iter().filter(|&is_captured| is_captured).count() + event.words.facts.len()
    });
    of_labels + of_report + usize::from(parse_frame(line.text).is_some())
}
