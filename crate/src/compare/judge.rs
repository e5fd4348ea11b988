//! What a difference between two rows is: a version, a setting, a count, or nothing that matters.

use std::ops::Range;

use super::change::Kind;
use super::hunks::Hunk;
use super::sample::Row;
use super::token::{Sort, has_date, hash_without_digits, is_integer};
use super::words::*;

/// How many words before a value may be its name.
const NAME_TOKENS: usize = 4;
/// People choose numbers of no more significant digits.
const ROUND_DIGITS: usize = 3;
/// A measured amount that differs by less than this factor is the same.
const NOTABLE_RATIO: f64 = 1.5;
/// A run of this many digits in a name is a job's id, a pid or a date.
const SERIAL_DIGITS: usize = 5;

const UNIT_BYTES: usize = 2;

/// A difference that matters.
pub struct Judged {
    pub kind: Kind,
    pub bonus: i32,
    /// The tokens of the new row that name the value.
    pub name: Range<usize>,
}

/// A hunk in its two rows.
pub struct Site<'a> {
    pub old: &'a Row,
    pub new: &'a Row,
    pub hunk: &'a Hunk,
    /// Whether the rows are a script's or an input's, where nothing is measured.
    pub is_written: bool,
    /// Whether the line comes once the run's work has begun, or its value is not the same all through the run.
    pub may_be_result: bool,
}

/// The words that say what a value is.
#[derive(Default)]
struct Context<'a> {
    name: Vec<&'a str>,
    /// Its unit, or what it counts.
    after: Vec<&'a str>,
    line: Vec<&'a str>,
    is_assigned: bool,
}

pub fn text_of<'a>(row: &'a Row, tokens: &Range<usize>) -> &'a str {
    if tokens.is_empty() {
        return "";
    }
    &row.text[row.tokens[tokens.start].range.start..row.tokens[tokens.end - 1].range.end]
}

impl Site<'_> {
    pub fn values(&self) -> (&str, &str) {
        (text_of(self.old, &self.hunk.old), text_of(self.new, &self.hunk.new))
    }

    fn has(&self, is_of_sort: fn(Sort) -> bool) -> bool {
        let tokens =
            self.old.tokens[self.hunk.old.clone()].iter().chain(&self.new.tokens[self.hunk.new.clone()]);
        tokens.map(|token| token.sort).any(is_of_sort)
    }

    pub fn is_numeric(&self) -> bool {
        !self.has(|sort| sort != Sort::Number) && self.hunk.old.len() == 1 && self.hunk.new.len() == 1
    }

    pub fn judge(&self) -> Option<Judged> {
        let name = name_before(self.new, self.hunk.new.start);
        let context = self.context(&name);
        let (kind, mut bonus) = self.kind(&context)?;
        if any_in(INCIDENTAL, &context.name)
            && !matches!(kind, Kind::Version | Kind::Parallelism | Kind::Hardware)
        {
            bonus -= 30;
        }
        Some(Judged { kind, bonus, name })
    }

    fn context(&self, name: &Range<usize>) -> Context<'_> {
        let (row, value) = (self.new, &self.hunk.new);
        let mut context = Context { is_assigned: row.is_assigned(value.start), ..Context::default() };
        split(text_of(row, name), &mut context.name);
        split(&row.text, &mut context.line);
        if self.is_numeric() {
            split(
                self.values().1.trim_start_matches(|c: char| !c.is_alphabetic() || "eEdD".contains(c)),
                &mut context.after,
            );
            // `2 MPI tasks`, but not the name of the next value.
            for at in (value.end..row.tokens.len()).take(2) {
                if row.tokens[at].sort != Sort::Word || row.gap_before(at) != " " || row.is_assigned(at + 1) {
                    break;
                }
                split(row.token(at), &mut context.after);
            }
        }
        context
    }

    fn kind(&self, context: &Context<'_>) -> Option<(Kind, i32)> {
        let (old, new) = self.values();
        let last_word = context.name.last().copied().unwrap_or_default();
        let is_of_version = any_in(VERSIONS, &context.name);
        if !self.has(|sort| !sort.is_fleeting()) {
            return self.kind_of_fleeting(context);
        }
        let is_serial =
            self.is_numeric() && is_in(IDENTIFIERS, last_word) && !any_in(PARALLEL, &context.after);
        if (is_serial && !is_of_version) || (is_in(SECRETS, last_word) && !self.is_numeric()) {
            return None;
        }
        if self.has(|sort| sort == Sort::Path) {
            return kind_of_path(old, new, context);
        }
        if self.has(|sort| sort == Sort::Id) || differ_in_serials(old, new) {
            return None;
        }
        if is_version(old) && is_version(new) || is_of_version && self.has(|sort| sort != Sort::Word) {
            return Some((Kind::Version, 0));
        }
        if self.is_numeric() {
            return self.kind_of_number(context);
        }
        if self.is_host(context) {
            return (host_type(old) != host_type(new)).then_some((Kind::Hardware, 0));
        }
        let is_of_gpu = self.has(|sort| sort == Sort::Name) && any_in("gpu gpus device cpu", &context.name);
        if any_in(HARDWARE, &context.line) || is_of_gpu {
            return Some((Kind::Hardware, 4));
        }
        let is_option = old.starts_with("--") || new.starts_with("--");
        let is_listed = text_of(self.new, &(0..self.hunk.new.start.max(1))).contains('=')
            || self.new.gap_before(1) == "=";
        if context.is_assigned || is_option || is_listed || self.is_written {
            return Some((Kind::Setting, 2));
        }
        Some((Kind::Value, if self.may_be_result { -8 } else { 6 }))
    }

    /// A date or a hash may name a release, and a time may be a limit.
    fn kind_of_fleeting(&self, context: &Context<'_>) -> Option<(Kind, i32)> {
        let has_clock = self.new.tokens.iter().any(|token| token.sort == Sort::Clock);
        let mut before = Vec::new();
        split(text_of(self.new, &(0..self.hunk.new.start)), &mut before);
        // `LAMMPS (2 Aug 2023)`
        let is_banner =
            self.new.tokens.get(1).is_some_and(|it| it.sort == Sort::Date) && self.new.gap_before(1) == " (";
        let is_release = if has_clock || self.has(|sort| sort == Sort::Id) {
            any_in(VERSIONS, &context.name) && !any_in(BEGINNINGS, &context.line)
        } else {
            is_banner || (any_in(VERSIONS, &before) && !any_in(BEGINNINGS, &context.name))
        };
        if is_release && !self.values().1.starts_with("0x") {
            return Some((Kind::Version, if has_clock { -14 } else { -2 }));
        }
        let is_limit = any_in("limit timelimit timeout requested", &context.name) || self.is_written;
        (is_limit && !self.has(|sort| sort != Sort::Clock)).then_some((Kind::Setting, 0))
    }

    fn kind_of_number(&self, context: &Context<'_>) -> Option<(Kind, i32)> {
        let (old, new) = self.values();
        let numbers = Numbers::of(old, new)?;
        let Numbers { is_whole, is_round, ratio } = numbers;
        let is_notable = ratio >= NOTABLE_RATIO;
        if self.is_label(context, numbers) {
            return None;
        }
        if is_whole && counts_workers(context) {
            return Some((Kind::Parallelism, 0));
        }
        if self.is_written {
            return Some((Kind::Setting, 4 * i32::from(is_notable)));
        }
        if self.is_timing(context, numbers) {
            return None;
        }
        let is_chosen = is_round && context.is_assigned;
        let is_amount = any_in(AMOUNTS, &context.name) || any_in(AMOUNTS, &context.after);
        let is_in_bytes = any_in(BYTE_UNITS, &context.after);
        let is_result = any_in(RESULTS, &context.name) && !any_in(BOUNDS, &context.name);
        if (is_amount && (is_in_bytes || !is_chosen))
            || (is_result && !is_round)
            || (is_in_bytes && !is_chosen && !is_notable)
        {
            return (is_notable && !self.may_be_result).then_some((Kind::Value, -20));
        }
        if self.may_be_result && (is_result || !(is_chosen || (is_whole && !context.after.is_empty()))) {
            return None;
        }
        let kind = if context.is_assigned { Kind::Setting } else { Kind::Value };
        let precision = match (is_round, is_whole) {
            (true, _) => 2,
            (_, true) => -2,
            _ => -14,
        };
        Some((kind, precision + 4 * i32::from(is_notable) - 20 * i32::from(self.may_be_result)))
    }

    /// Whether the number only says which: a rank, a line of a source file, or an id with no name.
    fn is_label(&self, context: &Context<'_>, numbers: Numbers) -> bool {
        let at = self.hunk.new.start;
        let (gap, before) = (self.new.gap_before(at), self.new.token(at.wrapping_sub(1)));
        let is_nameless = context.name.is_empty() && context.after.is_empty() && !numbers.is_round;
        let is_which =
            (gap == " " && is_in(MEMBERS, before)) || (gap == ":" && before.contains('.')) || is_nameless;
        numbers.is_whole && is_which && !self.is_written
    }

    fn is_timing(&self, context: &Context<'_>, Numbers { is_whole, is_round, .. }: Numbers) -> bool {
        let is_step =
            context.name.windows(2).any(|pair| is_in("time", pair[0]) && is_in("step steps", pair[1]));
        if is_step || (is_round && any_in(TIME_SETTINGS, &context.name)) {
            return false;
        }
        let (value, next) = (self.values().1, self.new.token(self.hunk.new.end));
        let is_rate = value.ends_with("/s") || next.ends_with("/s") || value.ends_with('%');
        let has_unit = context.after.first().is_some_and(|unit| is_in(TIME_UNITS, unit));
        let is_chosen = is_round && context.is_assigned && !self.may_be_result;
        let is_named_so =
            any_in(TIMINGS, &context.name) || (any_in(LOOSE_TIMINGS, &context.name) && !is_chosen);
        let counts_something = is_whole && !context.after.is_empty();
        let is_beside_one =
            any_in(TIMINGS, &context.line) && !context.is_assigned && (!is_whole || self.may_be_result);
        is_rate || has_unit || (is_named_so && !counts_something) || is_beside_one
    }

    fn is_host(&self, context: &Context<'_>) -> bool {
        let is_numbered = |text: &str| {
            let name = text.rsplit('@').next().unwrap_or(text).split('.').next().unwrap_or(text);
            let number = name.trim_start_matches(|c: char| !c.is_ascii_digit());
            (number.starts_with('0') && number.len() > 1 || text.contains('@')) && !name.contains('_')
        };
        let (old, new) = self.values();
        let is_named_so =
            any_in(HOSTS, &context.name) || self.new.tokens.len() == 1 || self.hunk.new.start == 0;
        let is_file = context.is_assigned && !any_in(HOSTS, &context.name) || new.contains('/');
        let is_one_name =
            self.hunk.old.len() == 1 && self.hunk.new.len() == 1 && self.has(|sort| sort == Sort::Name);
        is_one_name && !is_file && (is_named_so || is_numbered(old) && is_numbered(new))
    }
}

/// How two numbers look, and how far apart they are.
#[derive(Clone, Copy)]
struct Numbers {
    is_whole: bool,
    is_round: bool,
    /// The larger by the smaller.
    ratio: f64,
}

impl Numbers {
    /// `None` if they are one number, written in two ways.
    fn of(old: &str, new: &str) -> Option<Self> {
        let ratio = match (number(old), number(new)) {
            (Some(before), Some(now)) if before == now && unit(old) == unit(new) => return None,
            (Some(before), Some(now)) => (before / now).abs().max((now / before).abs()),
            _ => 1.0,
        };
        Some(Self {
            is_whole: is_integer(old) && is_integer(new),
            is_round: is_round(old) && is_round(new),
            ratio,
        })
    }
}

/// `8 MPI tasks`, `threads = 4`, `rank 0 of 8`.
fn counts_workers(context: &Context<'_>) -> bool {
    let is_before_noun = any_in(PARALLEL, &context.after) || any_in(MEMBERS, &context.after);
    let is_after_noun = any_in(PARALLEL, &context.name) && (context.is_assigned || context.after.is_empty());
    let is_total = context.name == ["of"] && any_in(MEMBERS, &context.line);
    (is_before_noun || is_after_noun || is_total)
        && !any_in(TIME_UNITS, &context.after[..context.after.len().min(1)])
}

/// The words before the token at `value`, back to another value or a comma.
fn name_before(row: &Row, value: usize) -> Range<usize> {
    let mut start = value;
    while start > 0 && value - start < NAME_TOKENS && row.is_telling(start - 1) {
        let is_another_value =
            row.is_assigned(start - 1) && start < value && row.gap_before(start - 1).contains('=');
        if is_another_value
            || (start < value && row.gap_before(start).contains([',', ';', '|', '=', '{', ']', '(']))
        {
            break;
        }
        start -= 1;
    }
    // The unit of the value before, as in `ecut = 10 Ry beta = 0.3`.
    let follows_number =
        start > 0 && row.tokens[start - 1].sort == Sort::Number && row.gap_before(start) == " ";
    if follows_number && value - start > 1 && row.token(start).len() <= UNIT_BYTES {
        start += 1;
    }
    start..value
}

/// The same for two hosts of one kind.
pub fn host_type(host: &str) -> u64 {
    hash_without_digits(&host.split(['.', '[']).next().unwrap_or(host).replace('-', ""))
}

fn kind_of_path(old: &str, new: &str, context: &Context<'_>) -> Option<(Kind, i32)> {
    let mut words = context.name.clone();
    split(old, &mut words);
    split(new, &mut words);
    let is_of_software = any_in(SOFTWARE_FOLDERS, &words);
    let is_temporary = any_in(TEMPORARY_FOLDERS, &words) && old.rsplit('/').next() == new.rsplit('/').next();
    if differ_in_serials(old, new) || (is_temporary && !is_of_software) || new.starts_with("//") {
        return None;
    }
    Some(if is_of_software { (Kind::SoftwarePath, 0) } else { (Kind::Path, 0) })
}

/// Whether two names differ only where they have a job's id, a date or something made up.
fn differ_in_serials(old: &str, new: &str) -> bool {
    let has_serial = |part: &str| {
        let is_serial = |digits: &str| digits.len() >= SERIAL_DIGITS && !digits.ends_with("000");
        let is_name = part.contains(|c: char| c.is_alphabetic() && !"eEdDx".contains(c)) || old.contains('/');
        let is_made_up = super::token::tokens(part).iter().any(|token| token.sort == Sort::Id);
        let is_temporary = part.starts_with("tmp") && part.len() > 2 * "tmp".len();
        is_made_up
            || is_temporary
            || has_date(part)
            || (is_name && part.split(|c: char| !c.is_ascii_digit()).any(is_serial))
    };
    old.split('/').count() == new.split('/').count()
        && old
            .split('/')
            .zip(new.split('/'))
            .all(|(old, new)| old == new || (has_serial(old) && has_serial(new)))
}

/// `4.1.6`, `v2.3`, `2.3.1+cu121`, `gcc-13.2`.
fn is_version(text: &str) -> bool {
    let is_dotted = |three: &[u8]| three[0].is_ascii_digit() && three[1] == b'.' && three[2].is_ascii_digit();
    let dots = text.as_bytes().windows(3).filter(|three| is_dotted(three)).count();
    let is_named = text.starts_with(['v', 'V'])
        || text.starts_with(char::is_alphabetic) && text.contains(['-', '/', '@']);
    !text.contains(' ')
        && (dots > 1 || (dots == 1 && is_named && text.ends_with(|c: char| c.is_ascii_digit())))
}

fn unit(text: &str) -> &str {
    &text[text.trim_end_matches(|c: char| !c.is_ascii_digit()).len()..]
}

pub fn number(text: &str) -> Option<f64> {
    text[..text.len() - unit(text).len()].replace(['d', 'D'], "e").parse().ok()
}

fn is_round(text: &str) -> bool {
    let mantissa = text.split(['e', 'E', 'd', 'D']).next().unwrap_or(text);
    let digits: String = mantissa.chars().filter(char::is_ascii_digit).collect();
    let is_power_of_two = text.parse().is_ok_and(u64::is_power_of_two);
    !digits.is_empty() && (digits.trim_matches('0').len() <= ROUND_DIGITS || is_power_of_two)
}
