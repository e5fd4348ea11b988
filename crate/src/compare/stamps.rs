//! The digits that are one run's own: its job id, its pids and its date. A name with other digits is another name.

use rustc_hash::FxHashSet;

use super::sample::Row;
use super::token::{Sort, hash, tokens};
use super::words::{IDENTIFIERS, RUNNERS, is_in, split};
use crate::job::Job;
use crate::read::Moment;

/// A run gives its date within this many lines of the start of a log.
const DATED_LINES: usize = 200;
/// A shorter number may be in a name by chance.
const ID_DIGITS: usize = 3;
/// So many made-up letters end a name from `mktemp`.
const TEMPLATE_LETTERS: usize = 6;

#[derive(Default)]
pub struct Stamps {
    /// The hashes of its ids.
    ids: FxHashSet<u64>,
    /// As `20260302`.
    date: Option<String>,
}

impl Stamps {
    pub fn of(job: &Job) -> Self {
        let mut lines = job.files.iter().flat_map(|file| file.kept.lines().take(DATED_LINES));
        let mut stamps = Self { date: lines.find_map(|(_, raw)| date_in(raw)), ..Self::default() };
        for id in job.profile.ids.own.iter().map(|known| &known.text).chain(&job.given_id) {
            stamps.add(id);
        }
        stamps
    }

    /// Takes the ids that the row gives: `Job 80112`, `pid=4411`.
    pub fn note(&mut self, row: &Row) {
        for at in 1..row.tokens.len() {
            if row.tokens[at - 1].sort == Sort::Word
                && row.token(at).starts_with(|c: char| c.is_ascii_digit())
            {
                let mut name = Vec::new();
                split(row.token(at.wrapping_sub(2)), &mut name);
                split(row.token(at - 1), &mut name);
                if is_identifier(&name) && name.last().is_some_and(|word| is_in("job jobid id pid", word)) {
                    self.add(row.token(at));
                }
            }
        }
    }

    fn add(&mut self, id: &str) {
        self.ids.extend(digit_runs(id).next().filter(|digits| digits.len() >= ID_DIGITS).map(hash));
    }

    fn are_in(&self, name: &str) -> bool {
        digit_runs(name).any(|digits| self.ids.contains(&hash(digits)))
            || self.date.as_ref().is_some_and(|date| digit_runs(name).collect::<String>().contains(date))
    }

    /// Whether `name`, of this run, differs from `theirs` only where each has its run's stamps or is made up.
    pub fn explain(&self, name: &str, other: &Self, theirs: &str) -> bool {
        let is_temporary = name.contains("/tmp/");
        let is_explained = |(ours, theirs): (&str, &str)| {
            ours == theirs
                || (self.are_in(ours) || is_made_up(ours)) && (other.are_in(theirs) || is_made_up(theirs))
                || is_temporary && fill_one_template(ours, theirs)
        };
        name.split('/').count() == theirs.split('/').count()
            && name.split('/').zip(theirs.split('/')).all(is_explained)
    }
}

/// Whether these words name a value that is new in every run.
pub fn is_identifier(name: &[&str]) -> bool {
    match name {
        [.., owner, last] if is_in("id ids", last) => is_in(RUNNERS, owner),
        [.., last] => is_in(IDENTIFIERS, last),
        [] => false,
    }
}

/// A date with a time of day, unless they are a part of a name.
fn date_in(line: &str) -> Option<String> {
    let Moment::Date { year: Some(year), month, day, .. } = Moment::date_in(line)? else { return None };
    tokens(line).iter().any(|token| token.sort == Sort::Clock).then(|| format!("{year}{month:02}{day:02}"))
}

fn digit_runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty())
}

/// A hash, `RtmpVrRmQC`, or a backup such as `#md.log.3#`.
fn is_made_up(name: &str) -> bool {
    name.split_once("tmp").is_some_and(|(_, rest)| rest.len() >= TEMPLATE_LETTERS)
        || name.ends_with(['#', '~'])
        || tokens(name).iter().any(|token| token.sort == Sort::Id)
}

/// `ssh-BMSJOH` and `ssh-aHhjuU`.
fn fill_one_template(one: &str, other: &str) -> bool {
    let stem = one.len().saturating_sub(TEMPLATE_LETTERS);
    let is_filled = |name: &str| {
        name.get(stem..).is_some_and(|end| {
            end.len() == TEMPLATE_LETTERS && end.bytes().all(|byte| byte.is_ascii_alphanumeric())
        })
    };
    let has_capital = |name: &str| name.bytes().skip(stem + 1).any(|byte| byte.is_ascii_uppercase());
    is_filled(one)
        && is_filled(other)
        && one[..stem] == other[..stem]
        && (has_capital(one) || has_capital(other))
}
