//! The kinds of line that only one of the runs printed before they parted.

use super::change::{Change, Kind, quoted};
use super::modules::is_command;
use super::pairing::Pairing;
use super::sample::{Row, Sample};
use super::words::{any_in, split};
use crate::text::counted;

/// How many passages of each run are listed.
const PASSAGES: usize = 3;
/// More variables in a row are a listing that only one run made.
const FEW_VARIABLES: usize = 3;
const WARNINGS: &str =
    "warning warn error cannot failed unable missing falling fallback disabled deprecated ignoring";

/// `is_ours_early` and `is_good_early` say which rows come before the runs part.
pub fn changes(
    pairing: &Pairing<'_>,
    is_ours_early: &dyn Fn(&Row) -> bool,
    is_good_early: &dyn Fn(&Row) -> bool,
    all: &mut Vec<Change>,
) {
    passages(pairing.ours, Kind::NewLines, &|row| !pairing.has_partner(row) && is_ours_early(row), all);
    passages(pairing.good, Kind::LostLines, &|row| !pairing.is_taken[row.group] && is_good_early(row), all);
}

fn passages(sample: &Sample, kind: Kind, is_unpaired: &dyn Fn(&Row) -> bool, all: &mut Vec<Change>) {
    let is_listed = |&group: &usize| {
        let row = sample.first_of(group);
        is_unpaired(row) && row.telling_words() > 0 && !row.lists_modules
    };
    let groups: Vec<_> = (0..sample.groups.len()).filter(is_listed).collect();
    let are_adjacent =
        |one: &usize, next: &usize| sample.groups[*one].rows[0] + 1 == sample.groups[*next].rows[0];
    let mut found = Vec::new();
    for passage in groups.chunk_by(are_adjacent) {
        let rows = || passage.iter().rev().map(|&group| sample.first_of(group));
        let Some(row) = rows().max_by_key(|row| bonus(row)) else { continue };
        let more = match passage.len() as u64 - 1 {
            0 => String::new(),
            more => format!(", and {} beside it", counted(more, "line")),
        };
        let is_new = kind == Kind::NewLines;
        let text = format!(
            "Only {} has {}{more}.",
            if is_new { "this run" } else { "the good run" },
            quoted(&row.text)
        );
        let (ours, good) = if is_new { (Some(row.at), None) } else { (None, Some(row.at)) };
        let change = Change::new(kind, text, &row.text, ours, good);
        if is_command(row) {
            all.push(Change { kind: Kind::Module, ..change });
        } else if row.sets_variable() && passage.len() <= FEW_VARIABLES {
            all.push(Change { kind: Kind::Setting, ..change });
        } else {
            found.push(Change { bonus: bonus(row), ..change });
        }
    }
    crate::text::Order::order_by(&mut found[..], |change| -change.bonus);
    all.extend(found.into_iter().take(PASSAGES));
}

/// A warning or a setting says more than other lines.
fn bonus(row: &Row) -> i32 {
    let mut words = Vec::new();
    split(&row.text, &mut words);
    let is_setting = (1..row.tokens.len()).any(|at| row.is_assigned(at) && row.gap_before(at).contains('='));
    if is_setting || is_command(row) { 16 } else { 12 * i32::from(any_in(WARNINGS, &words)) }
}
