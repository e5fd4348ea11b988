//! Where the two runs part: the last line of this one that is like the good run's, and what each printed next.

use super::change::{Change, quoted};
use super::pairing::Pairing;
use super::sample::{Row, Sample};
use super::token::Sort;
use super::{GoodRun, unpaired};
use crate::report::{Claim, Confidence, Span};

/// With more lines after it like those before it, a fault is not where the runs part.
const FAREWELL_ROWS: usize = 20;
/// A new line between the parting and the fault may be only the start of the fault's report.
const LATE_PENALTY: i32 = 20;

/// Places among the rows of the two samples.
pub struct Parting {
    pub ours: usize,
    /// `None` if that part of the good run was not kept.
    pub good: Option<usize>,
}

impl Parting {
    /// `None` if the runs have no line in common. `fault` is where the first fault is reported.
    pub fn of(pairing: &Pairing<'_>, fault: Option<Span>) -> Option<Self> {
        let Pairing { good, ours, .. } = *pairing;
        let is_common = |at: &usize| pairing.has_partner(&ours.rows[*at]);
        let mut counts = vec![0; ours.rows.last()?.at.file + 1];
        for at in (0..ours.rows.len()).filter(is_common) {
            counts[ours.rows[at].at.file] += 1;
        }
        let file = (0..counts.len()).rev().max_by_key(|&file| counts[file])?;
        let start = ours.rows.partition_point(|row| row.at.file < file);
        let mut end = ours.rows.partition_point(|row| row.at.file <= file);
        if let Some(fault) = fault.filter(|fault| fault.file == file) {
            let at = ours.rows.partition_point(|row| {
                row.at.file < file || row.at.file == file && row.at.first_line < fault.first_line
            });
            let goes_on = |row: &&Row| ours.groups[row.group].rows[0] < at;
            let is_last = ours.rows[at..end].iter().filter(goes_on).count() <= FAREWELL_ROWS;
            if is_last && at < end && !is_common(&at) && (start..at).any(|at| is_common(&at)) {
                end = at;
            }
        }
        // A script's last lines are printed however its program ended.
        let last = (start..end).rfind(is_common)?;
        let good_file = good.first_of(pairing.partners[ours.rows[last].group]?).at.file;
        let good_end = good.rows.partition_point(|row| row.at.file <= good_file);
        let is_epilogue = |(at, good_at): &(usize, usize)| {
            let group = ours.rows[*at].group;
            pairing.partners[group] == Some(good.rows[*good_at].group)
                && ours.groups[group].rows.len() == good.groups[good.rows[*good_at].group].rows.len()
        };
        let epilogue = (start..=last).rev().zip((0..good_end).rev()).take_while(is_epilogue).count();
        let last = (start..(last + 1).saturating_sub(epilogue)).rfind(is_common).unwrap_or(last);
        Some(Self { ours: last, good: counterpart(pairing, last) })
    }

    /// The lines that only one run printed in time to be a cause.
    pub fn unpaired(
        &self,
        pairing: &Pairing<'_>,
        fault: Option<Span>,
        is_trouble: &dyn Fn(&Row) -> bool,
    ) -> Vec<Change> {
        let (mut changes, end) = (Vec::new(), pairing.ours.rows[self.ours].at);
        let is_ours_early = |row: &Row| !is_trouble(row) && self.is_ours_early(pairing, row, fault);
        unpaired::changes(pairing, &is_ours_early, &|row| self.is_good_early(pairing, row), &mut changes);
        for change in &mut changes {
            if change.ours.is_some_and(|at| at.file == end.file && at > end) {
                change.bonus -= LATE_PENALTY;
            }
        }
        changes
    }

    /// Whether our row comes before the runs part, or before the `fault`. What one run has in the part that was not
    /// kept of the other is unknown.
    fn is_ours_early(&self, pairing: &Pairing<'_>, row: &Row, fault: Option<Span>) -> bool {
        let end = pairing.ours.rows[self.ours].at;
        let fault = fault.filter(|fault| fault.file == row.at.file);
        let is_early = if row.at.file == end.file {
            row.at < end || (self.good.is_some() && fault.is_some_and(|fault| row.at < fault))
        } else {
            fault.is_none_or(|fault| row.at < fault)
        };
        is_early && !row.is_after_gap
    }

    fn is_good_early(&self, pairing: &Pairing<'_>, row: &Row) -> bool {
        let end = self.good.map(|at| pairing.good.rows[at].at);
        end.is_some_and(|end| row.at.file == end.file && row.at < end) && !row.is_after_gap
    }

    pub fn claim(&self, pairing: &Pairing<'_>, good: &GoodRun) -> Option<Claim> {
        let last = pairing.ours.rows[self.ours].at;
        let end = next(pairing.ours, self.ours).map_or(last, |row| row.at);
        let theirs = self.good.map(|at| next(pairing.good, at).unwrap_or(&pairing.good.rows[at]).at);
        let evidence = [Span::new(last.file, last.first_line, end.last_line)];
        let claim = Claim::new("runs-part", self.text(pairing)?, Confidence::Likely, &evidence);
        Some(Claim { citations: Vec::from_iter(theirs.map(|at| good.cite(at))), ..claim })
    }

    /// `None` if they end alike.
    fn text(&self, pairing: &Pairing<'_>) -> Option<String> {
        let (last, ours) = (&pairing.ours.rows[self.ours], next(pairing.ours, self.ours));
        let then = ours.map_or("nothing more there".to_owned(), |row| quoted(&row.text));
        let good = match self.good.map(|at| next(pairing.good, at)) {
            Some(None) if ours.is_none() => return None,
            Some(Some(row)) if ours.is_some_and(|it| pairing.partners[it.group] == Some(row.group)) => {
                return None;
            }
            Some(Some(row)) => format!(", where the good run printed {}", quoted(&row.text)),
            Some(None) => ", where the good run's output ends".to_owned(),
            None => String::new(),
        };
        Some(format!(
            "The runs print the same kinds of line up to {}. Then this one printed {then}{good}.",
            quoted(&last.text)
        ))
    }
}

/// The row after the one at `at`, in its file.
fn next(sample: &Sample, at: usize) -> Option<&Row> {
    let row = &sample.rows[at];
    sample
        .rows
        .get(at + 1)
        .filter(|next| next.at.file == row.at.file && next.is_after_gap == row.is_after_gap)
}

/// The good run's row at the same point as our row at `at`: that with its counter, or else as far into its kind.
fn counterpart(pairing: &Pairing<'_>, at: usize) -> Option<usize> {
    let Pairing { good, ours, .. } = *pairing;
    let row = &ours.rows[at];
    let (own, theirs) = (&ours.groups[row.group].rows, &good.groups[pairing.partners[row.group]?].rows);
    let nth = own.partition_point(|&other| other < at);
    let is_whole = good.rows.iter().all(|other| !other.is_after_gap);
    let by_place = if is_whole { theirs.get(nth).or(theirs.last()) } else { theirs.get(nth) }.copied();
    let found = by_place
        .filter(|&it| theirs.len() == 1 || (!row.is_after_gap && !good.rows[it].is_after_gap))
        .or_else(|| {
            let counter = row.tokens.iter().position(|token| token.sort == Sort::Number)?;
            let mut alike = theirs.iter().filter(|&&it| good.rows[it].token(counter) == row.token(counter));
            let only = *alike.next()?;
            alike.next().is_none().then_some(only)
        })?;
    let is_before_gap =
        good.rows.get(found + 1).is_some_and(|next| next.is_after_gap && !good.rows[found].is_after_gap);
    (!is_before_gap).then_some(found)
}
