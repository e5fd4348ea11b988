//! What a difference between two rows is: a version, a setting, a count, or nothing that matters.

use std::ops::Range;

use super::change::Kind;
use super::gist::Gist;
use super::hunks::Hunk;
use super::modules::is_command;
use super::numbers::{Numbers, list_length, number};
use super::pairing::Pairing;
use super::sample::Row;
use super::stamps::is_identifier;
use super::token::{Sort, has_extension, hash_without_digits, is_four_numbers, is_integer, starts_like};
use super::words::*;

/// How many words before a value may be its name.
const NAME_TOKENS: usize = 4;
/// A measured amount that differs by less than this factor is the same.
const NOTABLE_RATIO: f64 = 1.5;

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
    pub pairing: &'a Pairing<'a>,
    /// Of the new row.
    pub gist: &'a Gist,
    pub old: &'a Row,
    pub new: &'a Row,
    pub hunk: &'a Hunk,
    /// Whether the line comes once the run's work has begun, or its value is not the same all through the run.
    pub may_be_result: bool,
}

/// The words that say what a value is.
#[derive(Default)]
struct Context<'a> {
    name: Vec<&'a str>,
    /// Its unit, or what it counts.
    after: Vec<&'a str>,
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

    fn is_written(&self) -> bool {
        self.pairing.ours.is_written
    }

    /// The token before the new value.
    fn before(&self) -> &str {
        self.new.token(self.hunk.new.start.wrapping_sub(1))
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
        if is_in(SECRETS, last_word) && !self.is_numeric() {
            return None;
        }
        if is_command(self.new) {
            return Some((Kind::Module, 0));
        }
        if self.is_parallel_option() {
            return Some((Kind::Parallelism, 0));
        }
        if !self.has(|sort| !sort.is_fleeting()) {
            return self.kind_of_fleeting(context);
        }
        if !self.is_written() && self.is_new_in_every_run(context) {
            return None;
        }
        if self.has(|sort| sort == Sort::Path) {
            return self.kind_of_path(context);
        }
        let is_of_version = any_in(VERSIONS, &context.name) && self.has(|sort| sort != Sort::Word);
        if is_version(old) && is_version(new) || is_of_version || self.is_short_version(context) {
            return Some((Kind::Version, 0));
        }
        if self.is_numeric() {
            return self.kind_of_number(context);
        }
        if self.is_host(context) {
            return (host_type(old) != host_type(new)).then_some((Kind::Hardware, 0));
        }
        let is_of_gpu = self.has(|sort| sort == Sort::Name) && any_in("gpu gpus device cpu", &context.name);
        if self.gist.names_hardware || is_of_gpu {
            return Some((Kind::Hardware, 4));
        }
        let is_option = old.starts_with("--") || new.starts_with("--");
        let is_listed = self.gist.first_set.is_some_and(|at| at < self.hunk.new.start || at == 1);
        if context.is_assigned || is_option || is_listed || self.is_written() {
            return Some((Kind::Setting, 2));
        }
        Some((Kind::Value, if self.may_be_result { -8 } else { 6 }))
    }

    /// An id, an address, a sensor's reading, or a name with the run's own id or date in it.
    fn is_new_in_every_run(&self, context: &Context<'_>) -> bool {
        let ((old, new), name) = (self.values(), &context.name);
        let is_serial = is_identifier(name)
            && !self.has(|sort| matches!(sort, Sort::Word | Sort::Path))
            && !has_extension(new)
            && !any_in(PARALLEL, &context.after)
            && !any_in(VERSIONS, name);
        let is_address =
            is_four_numbers(new) && (any_in(HOSTS, name) || any_in(PEERS, name)) && !any_in(VERSIONS, name);
        // What follows a slash is the most that there can be.
        let is_reading = self.gist.is_of_sensors && !self.new.gap_before(self.hunk.new.start).contains('/')
            || any_in("c w", &context.after) && any_in("gpu cpu draw", name) && !any_in("limit cap", name);
        let is_made_up = self.has(|sort| sort == Sort::Id) && !self.has(|sort| sort == Sort::Path);
        is_serial
            || is_address
            || is_reading
            || is_made_up
            || self.pairing.ours.stamps.explain(new, &self.pairing.good.stamps, old)
    }

    /// `#SBATCH -N 2`, `srun -n8`.
    fn is_parallel_option(&self) -> bool {
        let joined = self.values().1.trim_end_matches(|c: char| c.is_ascii_digit());
        self.gist.names_launcher
            && self.hunk.old.len() == 1
            && is_in(
                PARALLEL_OPTIONS,
                if joined.is_empty() && self.is_numeric() { self.before() } else { joined },
            )
    }

    /// `mdrun, 2023.3` and `Python 3.9`, which are like any number but for their places.
    fn is_short_version(&self, context: &Context<'_>) -> bool {
        let has_two_parts = |text: &str| {
            text.split_once('.').is_some_and(|(major, minor)| is_integer(major) && is_integer(minor))
        };
        let is_of_year = |text: &str| starts_like(text.as_bytes(), "20##.#") && text.len() == "2023.3".len();
        let (old, new) = self.values();
        let has_unit = any_in(TIME_UNITS, &context.after) || any_in(BYTE_UNITS, &context.after);
        let is_yearly = is_of_year(old) && is_of_year(new) && !context.is_assigned && !self.may_be_result;
        has_two_parts(old)
            && has_two_parts(new)
            && !has_unit
            && (is_yearly || is_in(TOOLCHAINS, self.before()))
    }

    fn kind_of_path(&self, context: &Context<'_>) -> Option<(Kind, i32)> {
        let ((old, new), mut words) = (self.values(), context.name.clone());
        split(old, &mut words);
        split(new, &mut words);
        if any_in(SOFTWARE_FOLDERS, &words) && !new.starts_with("//") {
            return Some((Kind::SoftwarePath, 0));
        }
        let is_temporary =
            any_in(TEMPORARY_FOLDERS, &words) && old.rsplit('/').next() == new.rsplit('/').next();
        (self.is_written() || !(is_temporary || new.starts_with("//"))).then_some((Kind::Path, 0))
    }

    /// A date or a hash may name a release, and a time may be a limit.
    fn kind_of_fleeting(&self, context: &Context<'_>) -> Option<(Kind, i32)> {
        let Gist { has_clock, has_date, names_beginning, version_word, .. } = *self.gist;
        // `LAMMPS (2 Aug 2023)`
        let is_banner =
            self.new.tokens.get(1).is_some_and(|it| it.sort == Sort::Date) && self.new.gap_before(1) == " (";
        let is_release = if has_clock || self.has(|sort| sort == Sort::Id) {
            any_in(VERSIONS, &context.name) && !names_beginning
        } else {
            is_banner
                || (version_word.is_some_and(|at| at < self.hunk.new.start)
                    && !any_in(BEGINNINGS, &context.name))
        };
        if is_release && !self.values().1.starts_with("0x") {
            return Some((Kind::Version, if has_clock { -14 } else { -2 }));
        }
        let is_round =
            |clock: &str| clock.len() > "00:00".len() && (clock.ends_with("0:00") || clock.ends_with("5:00"));
        let is_chosen = is_round(self.values().0) && is_round(self.values().1) && context.is_assigned;
        let is_limit = any_in("limit timelimit timeout requested", &context.name)
            || (is_chosen && !has_date && !names_beginning && !self.may_be_result);
        (self.is_written() || is_limit && !self.has(|sort| sort != Sort::Clock)).then_some((Kind::Setting, 0))
    }

    fn kind_of_number(&self, context: &Context<'_>) -> Option<(Kind, i32)> {
        let (old, new) = self.values();
        if self.lists_gpus(context) {
            return (list_length(old) != list_length(new)).then_some((Kind::Parallelism, 0));
        }
        let numbers = Numbers::of(old, new)?;
        let Numbers { is_whole, is_round, ratio } = numbers;
        let is_notable = ratio >= NOTABLE_RATIO;
        if self.is_label(context, numbers) {
            return None;
        }
        if is_whole && self.counts_workers(context) {
            return Some((Kind::Parallelism, 0));
        }
        if self.is_written() {
            return Some((Kind::Setting, 4 * i32::from(is_notable)));
        }
        if self.is_timing(context, numbers) {
            // It may still be a round measurement, so it comes after other settings.
            return self.is_chosen_time(context, numbers).then_some((Kind::Setting, -8));
        }
        let is_chosen = is_round && context.is_assigned;
        let is_amount = any_in(AMOUNTS, &context.name) || any_in(AMOUNTS, &context.after);
        let is_in_bytes = any_in(BYTE_UNITS, &context.after);
        let is_result = any_in(RESULTS, &context.name) && !any_in(BOUNDS, &context.name);
        let is_measured =
            (is_amount && (is_in_bytes || !is_chosen)) || (is_in_bytes && !is_chosen && !is_notable);
        if is_measured || (is_result && !is_round) {
            if is_notable && !self.may_be_result {
                return Some((Kind::Value, -20));
            }
            return (!is_measured).then_some((Kind::Result, 0));
        }
        if self.may_be_result && (is_result || !(is_chosen || (is_whole && !context.after.is_empty()))) {
            return Some((Kind::Result, 0));
        }
        let kind = if context.is_assigned { Kind::Setting } else { Kind::Value };
        let precision = match (is_round, is_whole) {
            (true, _) => 2,
            (_, true) => -2,
            _ => -14,
        };
        Some((kind, precision + 4 * i32::from(is_notable) - 20 * i32::from(self.may_be_result)))
    }

    /// Whether the value says which GPUs, and not how many.
    fn lists_gpus(&self, context: &Context<'_>) -> bool {
        let ((old, new), name) = (self.values(), &context.name);
        let has_comma = old.contains(',') || new.contains(',');
        let is_slurms = matches!(name[..], [.., "SLURM", "JOB" | "STEP", "GPUS"]);
        is_slurms
            || any_in("gpu gpus device devices", name)
                && (any_in("visible ordinal", name) || has_comma && number(new).is_none())
    }

    /// `8 MPI tasks`, `threads = 4`, `rank 0 of 8`.
    fn counts_workers(&self, context: &Context<'_>) -> bool {
        let is_before_noun = any_in(PARALLEL, &context.after) || any_in(MEMBERS, &context.after);
        let is_after_noun =
            any_in(PARALLEL, &context.name) && (context.is_assigned || context.after.is_empty());
        let is_total = context.name == ["of"] && self.gist.names_member;
        (is_before_noun || is_after_noun || is_total)
            && !any_in(TIME_UNITS, &context.after[..context.after.len().min(1)])
    }

    /// `run length = 3600 s` and `a step of 0.25 s`, before the work starts.
    fn is_chosen_time(&self, context: &Context<'_>, numbers: Numbers) -> bool {
        let is_given = context.is_assigned || (self.before() == "of" && context.name.len() > 1);
        let is_time = any_in(TIME_UNITS, &context.after) || any_in(DURATIONS, &context.name);
        let is_measured = self.may_be_result || self.is_rate() || any_in(STOPWATCH, &context.name);
        is_given && is_time && !is_measured && numbers.is_round && numbers.ratio >= NOTABLE_RATIO
    }

    fn is_rate(&self) -> bool {
        let (value, next) = (self.values().1, self.new.token(self.hunk.new.end));
        value.ends_with("/s") || next.ends_with("/s") || value.ends_with('%')
    }

    /// Whether the number only says which: a rank, a line of a source file, or an id with no name.
    fn is_label(&self, context: &Context<'_>, numbers: Numbers) -> bool {
        let (gap, before) = (self.new.gap_before(self.hunk.new.start), self.before());
        let is_nameless = context.name.is_empty() && context.after.is_empty() && !numbers.is_round;
        let is_which =
            (gap == " " && is_in(MEMBERS, before)) || (gap == ":" && before.contains('.')) || is_nameless;
        numbers.is_whole && is_which && !self.is_written()
    }

    fn is_timing(&self, context: &Context<'_>, Numbers { is_whole, is_round, .. }: Numbers) -> bool {
        let is_step =
            context.name.windows(2).any(|pair| is_in("time", pair[0]) && is_in("step steps", pair[1]));
        if is_step || (is_round && any_in(TIME_SETTINGS, &context.name)) {
            return false;
        }
        let has_unit = context.after.first().is_some_and(|unit| is_in(TIME_UNITS, unit));
        let is_chosen = is_round && context.is_assigned && !self.may_be_result;
        let is_named_so =
            any_in(TIMINGS, &context.name) || (any_in(LOOSE_TIMINGS, &context.name) && !is_chosen);
        let counts_something = is_whole && !context.after.is_empty();
        let is_beside_one =
            self.gist.names_timing && !context.is_assigned && (!is_whole || self.may_be_result);
        self.is_rate() || has_unit || (is_named_so && !counts_something) || is_beside_one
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
        let is_like_a_file = new.contains('_') || (has_extension(new) && new.matches('.').count() == 1);
        let is_file =
            (context.is_assigned || is_like_a_file) && !any_in(HOSTS, &context.name) || new.contains('/');
        let is_one_name =
            self.hunk.old.len() == 1 && self.hunk.new.len() == 1 && self.has(|sort| sort == Sort::Name);
        is_one_name && !is_file && (is_named_so || is_numbered(old) && is_numbered(new))
    }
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

/// `4.1.6`, `v2.3`, `2.3.1+cu121`, `gcc-13.2`.
fn is_version(text: &str) -> bool {
    let is_dotted = |three: &[u8]| three[0].is_ascii_digit() && three[1] == b'.' && three[2].is_ascii_digit();
    let dots = text.as_bytes().windows(3).filter(|three| is_dotted(three)).count();
    let is_named = text.starts_with(['v', 'V'])
        || text.starts_with(char::is_alphabetic) && text.contains(['-', '/', '@']);
    !text.contains(' ')
        && (dots > 1 || (dots == 1 && is_named && text.ends_with(|c: char| c.is_ascii_digit())))
}
