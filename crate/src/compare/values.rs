//! The values that differ between lines that both runs print.

use std::ops::Range;

use super::change::{Change, Kind, QUOTED_BYTES, quoted, went};
use super::gist::Gist;
use super::hunks::{self, Hunk};
use super::judge::{Judged, Site, text_of};
use super::numbers::number;
use super::pairing::Pairing;
use super::sample::{Row, Sample};
use super::token::Sort;
use super::words::{MEMBERS, OWNERS, any_in, is_in, split};
use crate::read::Moment;
use crate::report::Span;
use crate::text::{counted, figure};

/// A kind of line that comes no more often may be the setting of each of a run's stages.
const STAGES: usize = 4;
/// One that comes this often, with a number that only rises, shows the run at work.
const PROGRESS_ROWS: usize = 5;
/// Rows of one kind that are compared one by one.
const TABLE_ROWS: usize = 2000;
/// Tokens quoted on each side of a difference in a long line.
const CONTEXT_TOKENS: usize = 3;

/// `progress` is where the job's progress lines start, if any were followed.
pub fn changes(pairing: &Pairing<'_>, progress: Option<Span>, all: &mut Vec<Change>) {
    let Pairing { good, ours, .. } = *pairing;
    let first_progress = || (0..ours.groups.len()).find(|&group| is_progress(ours, group));
    let work_starts = progress.or_else(|| Some(ours.first_of(first_progress()?).at));
    for (group, partner) in pairing.partners.iter().enumerate() {
        let Some(partner) = *partner else { continue };
        let (old, new) = (good.first_of(partner), ours.first_of(group));
        let has_path = new.tokens.iter().any(|token| token.sort == Sort::Path);
        if !ours.is_written
            && (new.telling_words() == 0 && !has_path || old.lists_modules || new.lists_modules)
        {
            continue;
        }
        let is_late =
            |row: &Row| work_starts.is_some_and(|start| start.file == row.at.file && start < row.at);
        let is_steady =
            |hunk: &Hunk| is_constant(good, partner, &hunk.old) && is_constant(ours, group, &hunk.new);
        let mut hunks = joined_dates(old, hunks::between(old, new).hunks);
        hunks.retain(is_steady);
        describe(&Rows { pairing, old, new, may_be_result: is_late(new) }, &hunks, all);
        all.extend(members(pairing, group, partner));
        all.extend(stride(pairing, group, partner));
        for (old, new) in odd_rows(pairing, group, partner) {
            let mut hunks = hunks::between(old, new).hunks;
            hunks.retain(|hunk| !is_steady(hunk));
            describe(&Rows { pairing, old, new, may_be_result: true }, &hunks, all);
        }
    }
}

/// Of a few stages, or of a table, one row may differ from the good run's in the same place.
fn odd_rows<'a>(pairing: &Pairing<'a>, group: usize, partner: usize) -> Vec<(&'a Row, &'a Row)> {
    let Pairing { good, ours, .. } = *pairing;
    let known: Vec<_> = good.rows_of(partner).take(TABLE_ROWS).map(Row::content).collect();
    let pairs = good.rows_of(partner).zip(ours.rows_of(group)).take(known.len());
    let mut odd: Vec<_> = pairs.filter(|(old, new)| !old.is_after_gap && !new.is_after_gap).collect();
    let compared = odd.len();
    odd.retain(
        |(old, new)| if ours.is_written { old.text != new.text } else { old.content() != new.content() },
    );
    if odd.len() > STAGES || !(ours.is_written || known.len() <= STAGES || 2 * odd.len() < compared) {
        return Vec::new();
    }
    odd.retain(|(_, new)| ours.is_written || !known.contains(&new.content()));
    odd
}

fn is_progress(sample: &Sample, group: usize) -> bool {
    let rows: Vec<_> = sample.rows_of(group).take(PROGRESS_ROWS).collect();
    let varies = |at: usize| rows.windows(2).all(|pair| pair[0].token(at) != pair[1].token(at));
    let first = rows[0];
    let is_counter = |&at: &usize| {
        first.tokens[at].sort == Sort::Number && !is_in(MEMBERS, first.token(at.wrapping_sub(1)))
    };
    rows.len() == PROGRESS_ROWS
        && (0..first.tokens.len()).filter(is_counter).filter(|&at| varies(at)).count() > 1
}

fn is_constant(sample: &Sample, group: usize, tokens: &Range<usize>) -> bool {
    let first = sample.first_of(group);
    tokens.clone().all(|at| sample.rows_of(group).all(|row| row.token(at) == first.token(at)))
}

/// The day, the month and the year of one date are one difference.
fn joined_dates(old: &Row, mut hunks: Vec<Hunk>) -> Vec<Hunk> {
    let is_dated = |tokens: Range<usize>| {
        old.tokens[tokens].iter().all(|it| matches!(it.sort, Sort::Date | Sort::Clock))
    };
    hunks.dedup_by(|next, last| {
        let is_one = !last.old.is_empty() && !next.old.is_empty() && is_dated(last.old.start..next.old.end);
        if is_one {
            (last.old.end, last.new.end) = (next.old.end, next.new.end);
        }
        is_one
    });
    hunks
}

/// Where each rank, thread or GPU says hello, the lines show how many there are.
fn members(pairing: &Pairing<'_>, group: usize, partner: usize) -> Option<Change> {
    let (old, new) = (pairing.good.first_of(partner), pairing.ours.first_of(group));
    let at = (1..new.tokens.len())
        .find(|&at| new.tokens[at].sort == Sort::Number && is_in(MEMBERS, new.token(at - 1)))?;
    let count = |sample: &Sample, group: usize| {
        let mut is_seen = vec![false; sample.groups[group].rows.len()];
        for row in sample.rows_of(group) {
            if row.is_after_gap {
                return None;
            }
            *is_seen.get_mut(row.token(at).parse::<usize>().ok()?)? = true;
        }
        let count = is_seen.iter().take_while(|&&is_seen| is_seen).count();
        (!is_seen[count..].contains(&true)).then_some(count as u64)
    };
    let (before, now) = (count(pairing.good, partner)?, count(pairing.ours, group)?);
    if before == now || new.token(at + 1) == "of" {
        return None;
    }
    let noun = new.token(at - 1);
    let text = format!(
        "Lines such as {} name {}, where the good run's name {before}.",
        quoted(&new.text),
        counted(now, noun)
    );
    // A run that stopped early may only have had no time for the rest.
    let bonus = if now < before { -22 } else { -8 };
    Some(Change { bonus, ..Change::new(Kind::Parallelism, text, noun, Some(new.at), Some(old.at)) })
}

/// Where lines give the simulated time, they show the time step.
fn stride(pairing: &Pairing<'_>, group: usize, partner: usize) -> Option<Change> {
    let (old, new) = (pairing.good.first_of(partner), pairing.ours.first_of(group));
    let is_time = |&at: &usize| {
        (new.is_assigned(at) || new.tokens[at].sort == Sort::Clock) && is_in("t time", new.token(at - 1))
    };
    let at = (1..new.tokens.len()).find(is_time)?;
    let stride = |sample: &Sample, group: usize| {
        let times = sample
            .rows_of(group)
            .take(PROGRESS_ROWS)
            .map(|row| number(row.token(at)).or_else(|| seconds_of_day(row.token(at))));
        let times: Vec<_> = times.collect::<Option<_>>()?;
        let strides: Vec<_> = times.windows(2).map(|pair| figure(pair[1] - pair[0])).collect();
        let is_even = strides.iter().all(|it| *it == strides[0]) && times.first() < times.last();
        is_even.then(|| (strides[0].clone(), strides.len()))
    };
    let ((before, count), (now, _)) = (stride(pairing.good, partner)?, stride(pairing.ours, group)?);
    // A clock on the wall is never as even.
    if before == now || count + 1 < PROGRESS_ROWS {
        return None;
    }
    let text = went(&format!("The step in {} between such lines", quoted(new.token(at - 1))), &before, &now);
    Some(Change::new(Kind::Value, text, "time step", Some(new.at), Some(old.at)))
}

/// Of `2019-09-04_00:01:12`.
fn seconds_of_day(moment: &str) -> Option<f64> {
    let Moment::Date { second, .. } = Moment::date_in(moment)? else { return None };
    Some(second as f64)
}

struct Rows<'a> {
    pairing: &'a Pairing<'a>,
    old: &'a Row,
    new: &'a Row,
    may_be_result: bool,
}

/// Each value that has its own name is one change, and all the others together are one.
fn describe(rows: &Rows<'_>, hunks: &[Hunk], all: &mut Vec<Change>) {
    if hunks.is_empty() {
        return;
    }
    let Rows { pairing, old, new, may_be_result } = *rows;
    let gist = &Gist::of(new);
    let mut unnamed: Option<(Change, Hunk)> = None;
    for hunk in hunks {
        let site = Site { pairing, gist, old, new, hunk, may_be_result };
        let Some(Judged { kind, bonus, name }) = site.judge() else { continue };
        let (before, now) = site.values();
        let about = text_of(new, &(name.start..(hunk.new.end + 1).min(new.tokens.len())));
        let values = match (number(before), number(now)) {
            (Some(before), Some(now)) if site.is_numeric() && kind != Kind::Version => {
                // Two settings may well have gone from one number to another together.
                let name = text_of(new, &(name.end.saturating_sub(1).max(name.start)..name.end))
                    .to_ascii_lowercase();
                Some((format!("{name} {}", figure(before)), figure(now)))
            }
            _ => (kind == Kind::Version).then(|| (before.to_owned(), now.to_owned())),
        };
        let mut change =
            Change { bonus, values, ..Change::new(kind, String::new(), about, Some(new.at), Some(old.at)) };
        if kind == Kind::Result {
            all.push(change);
        } else if !pairing.ours.is_written && !name.is_empty() && is_whole_value(&site) {
            let mut words = Vec::new();
            split(text_of(new, &name), &mut words);
            change.text = if site.is_numeric() && !any_in(OWNERS, &words) {
                went(
                    &quoted(text_of(new, &name)),
                    &with_unit(old, hunk.old.start),
                    &with_unit(new, hunk.new.start),
                )
            } else {
                // Its name is what shows redaction that a value is private.
                format!("{} became {}.", field(old, &hunk.old, name.len()), field(new, &hunk.new, name.len()))
            };
            all.push(change);
        } else if let Some((best, reach)) = &mut unnamed {
            (reach.old.end, reach.new.end) = (hunk.old.end, hunk.new.end);
            if change.weight(None, &[]) > best.weight(None, &[]) {
                (best.kind, best.bonus) = (kind, bonus);
            }
            best.values = None;
            best.about.extend([" ", about]);
        } else {
            unnamed = Some((change, hunk.clone()));
        }
    }
    if let Some((mut change, reach)) = unnamed {
        change.text = format!("{} became {}.", around(old, &reach.old), around(new, &reach.new));
        all.push(change);
    }
}

/// A value with the tokens that name it, and the quotes around either.
fn field(row: &Row, value: &Range<usize>, name_tokens: usize) -> String {
    let first = value.start.saturating_sub(name_tokens);
    let is_quote = |gap: Option<char>| usize::from(matches!(gap, Some('\'' | '"')));
    let start = row.tokens[first].range.start - is_quote(row.gap_before(first).chars().last());
    let end = row.tokens[value.end - 1].range.end + is_quote(row.gap_before(value.end).chars().next());
    quoted(&row.text[start..end])
}

/// Whether the hunk is all that its name is set to.
fn is_whole_value(site: &Site<'_>) -> bool {
    let is_whole = |row: &Row, value: &Range<usize>| {
        let end = value.end + usize::from(has_unit(row, value.start));
        let next_name = (end + 1..=end + 2).any(|at| row.is_assigned(at));
        !value.is_empty() && row.is_assigned(value.start) && (ends_field(row, end) || next_name)
    };
    is_whole(site.old, &site.hunk.old) && is_whole(site.new, &site.hunk.new)
}

fn ends_field(row: &Row, at: usize) -> bool {
    at >= row.tokens.len() || row.gap_before(at).contains([',', ';', '|'])
}

fn has_unit(row: &Row, at: usize) -> bool {
    let is = |at: usize, sort: Sort| row.tokens.get(at).is_some_and(|token| token.sort == sort);
    is(at, Sort::Number) && is(at + 1, Sort::Word) && row.gap_before(at + 1) == " " && ends_field(row, at + 2)
}

fn with_unit(row: &Row, at: usize) -> String {
    text_of(row, &(at..at + 1 + usize::from(has_unit(row, at)))).to_owned()
}

/// The row without a time at its start, or of a long one the part with these tokens.
fn around(row: &Row, tokens: &Range<usize>) -> String {
    let first = (0..tokens.start).find(|&at| !row.tokens[at].sort.is_fleeting()).unwrap_or(tokens.start);
    let start = if first == 0 { 0 } else { row.tokens.get(first).map_or(0, |token| token.range.start) };
    if row.text.len() - start <= QUOTED_BYTES {
        return quoted(&row.text[start..]);
    }
    let part =
        tokens.start.saturating_sub(CONTEXT_TOKENS)..(tokens.end + CONTEXT_TOKENS).min(row.tokens.len());
    quoted(text_of(row, &part))
}
