//! A line as its fixed words and the values between them.

use std::ops::{Range, RangeInclusive};

use super::words::{NOT_FINITE, TIME_ZONES, WEEKDAYS, is_in};
use crate::limits;
use crate::text::MONTHS;

const SEPARATORS: &[u8] = b" =,;:()[]{}<>\"'`|*";
/// A hexadecimal word of this length is a hash or an address.
const HASH_DIGITS: usize = 7;
/// A name that changes between letters and digits this often is made up by a machine.
const RANDOM_TURNS: usize = 4;
/// A year stands within this many tokens after its month.
const DATE_TOKENS: usize = 5;
/// What is one token though it has separators: a time that Fortran padded, and a PCI address. See [`starts_like`].
const WHOLE_FORMS: [&str; 4] = ["##:_#:_#", "#:_#:_#", "0000hhhh:hh:hh.#", "hhhh:hh:hh.#"];
/// Four numbers with dots are an address and no version if the first is 10, or one of these.
const NETWORKS: RangeInclusive<u32> = 30..=255;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Word,
    /// With its unit, if that is attached; also `4.1.6`, `64x64`, `1,200` and `0,1`.
    Number,
    /// Letters and digits: `n044`, `fp16`.
    Name,
    Path,
    Clock,
    Date,
    /// An address, a hash, or a name made up by a machine.
    Id,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub range: Range<usize>,
    pub sort: Sort,
    /// The same for two tokens that can stand in one place of one kind of line.
    pub shape: u64,
}

impl Sort {
    /// Whether it differs between any two runs.
    pub fn is_fleeting(self) -> bool {
        matches!(self, Self::Clock | Self::Date | Self::Id)
    }
}

pub fn mix(hash: u64, more: u64) -> u64 {
    (hash.rotate_left(26) ^ more).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub fn hash(text: &str) -> u64 {
    text.bytes().fold(1, |hash, byte| mix(hash, byte.into()))
}

/// The same for texts that differ only in their runs of digits.
pub fn hash_without_digits(text: &str) -> u64 {
    text.split(|c: char| c.is_ascii_digit()).filter(|part| !part.is_empty()).map(hash).fold(2, mix)
}

pub fn tokens(line: &str) -> Vec<Token> {
    let (mut all, mut at) = (Vec::new(), 0);
    while at < line.len() && all.len() < limits::COMPARED_TOKENS {
        let end = end_of_token(line.as_bytes(), at);
        let text = line[at..end].trim_end_matches('.');
        // A progress bar may end in a digit.
        if text.contains(char::is_alphanumeric) && !text.starts_with("##") {
            match text.split_once('/') {
                // `step 5/300`
                Some((done, total)) if is_integer(done) && is_integer(total) => {
                    push(&mut all, line, at..at + done.len());
                    push(&mut all, line, at + done.len() + 1..at + text.len());
                }
                _ => push(&mut all, line, at..at + text.len()),
            }
        }
        at = end + usize::from(end == at);
    }
    mark_dates(&mut all, line);
    all
}

fn end_of_token(line: &[u8], start: usize) -> usize {
    let is_digit = |at: usize| line.get(at).is_some_and(u8::is_ascii_digit);
    let whole = WHOLE_FORMS.iter().find(|form| starts_like(&line[start..], form));
    let mut at = start + whole.map_or(0, |form| form.len());
    while let Some(&byte) = line.get(at) {
        let is_in_clock = byte == b':' && at > start && is_digit(at - 1) && is_digit(at + 1);
        // Dots may lead from a name to its value.
        let is_leader = byte == b'.' && line.get(at + 1) == Some(&b'.')
            || line[start..=at] == *b"." && start > 0 && line[start - 1] == b'.';
        if byte == b'[' && at > start && line.get(at + 1) == Some(&b'0') && is_digit(at + 2) {
            // A list of hosts: `n[012-015,020]`.
            at += 1 + line[at + 1..].iter().take_while(|byte| b"0123456789,-".contains(byte)).count();
            return at + usize::from(line.get(at) == Some(&b']'));
        }
        let is_in_number = byte == b',' && joins_digits(line, start, at);
        if is_leader || (SEPARATORS.contains(&byte) && !is_in_clock && !is_in_number) {
            break;
        }
        at += 1;
    }
    at
}

/// Whether the `comma` is within `1,200.5` or `0,1`, and not between the fields of `5,0.25`.
fn joins_digits(line: &[u8], start: usize, comma: usize) -> bool {
    let digits = line[comma + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut before = line[start..comma].iter().rev().take_while(|&&byte| byte != b',');
    comma > start
        && before.all(|byte| byte.is_ascii_digit() || *byte == b'-')
        && (digits == 3 || digits > 0 && !starts_like(&line[comma + 1 + digits..], ".#"))
}

/// In `form`, `#` is a digit, `_` a digit or a space, `h` a hexadecimal digit, and `-` what a date's parts have between them.
pub fn starts_like(text: &[u8], form: &str) -> bool {
    let fits = |(byte, form): (&u8, u8)| match form {
        b'#' => byte.is_ascii_digit(),
        b'_' => byte.is_ascii_digit() || *byte == b' ',
        b'h' => byte.is_ascii_hexdigit(),
        b'-' => b"-_./".contains(byte),
        _ => *byte == form,
    };
    text.len() >= form.len() && text.iter().zip(form.bytes()).all(fits)
}

fn push(all: &mut Vec<Token>, line: &str, range: Range<usize>) {
    let text = &line[range.clone()];
    let follows_run = all.last().is_some_and(|last| &line[last.range.clone()] == "run");
    let sort = if follows_run && is_nickname(text) { Sort::Id } else { sort_of(text) };
    let shape = match sort {
        Sort::Word => hash(text),
        Sort::Name => hash_without_digits(text),
        Sort::Path => 1,
        _ => 0,
    };
    all.push(Token { range, sort, shape });
}

/// `gentle-firefly-12`, as trackers of experiments call a run.
fn is_nickname(text: &str) -> bool {
    let Some((words, number)) = text.rsplit_once('-') else { return false };
    is_integer(number) && words.split('-').count() == 2 && !words.contains(|c: char| c.is_ascii_digit())
}

pub fn is_integer(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn sort_of(text: &str) -> Sort {
    let count = |byte: u8| text.bytes().filter(|&it| it == byte).count();
    let starts_as_number = text.trim_start_matches(['-', '+', '.']).starts_with(|c: char| c.is_ascii_digit());
    if !starts_as_number && (text.starts_with(['/', '~']) || text.starts_with("./") || count(b'/') > 1) {
        return Sort::Path;
    }
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return if text.len() >= 3 && is_in(NOT_FINITE, text) { Sort::Number } else { Sort::Word };
    }
    let is_address = is_four_numbers(text) && is_network(text);
    let is_on_bus = text.starts_with("0000") && count(b':') == 2;
    if text.starts_with("0x") || is_address || is_on_bus {
        Sort::Id
    } else if starts_as_number && count(b':') > 0 {
        Sort::Clock
    } else if starts_as_number && is_date(text) {
        if has_extension(text) { Sort::Name } else { Sort::Date }
    } else if text.split(['-', '_', '.', '/']).any(is_random) {
        Sort::Id
    } else if starts_as_number {
        Sort::Number
    } else if crate::text::tokens::glog_level(text).is_some() {
        Sort::Date
    } else {
        Sort::Name
    }
}

/// An IP address, perhaps with its port, or else a version.
pub fn is_four_numbers(text: &str) -> bool {
    text.matches('.').count() == 3 && text.split(['.', ':']).all(is_integer)
}

fn is_network(text: &str) -> bool {
    let first = text.split('.').next().and_then(|first| first.parse().ok());
    first.is_some_and(|first| first == 10 || NETWORKS.contains(&first))
}

pub fn has_extension(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, end)| end.len() <= 4 && end.starts_with(char::is_alphabetic))
}

/// Its name, or three letters or more of it.
fn is_month(word: &str) -> bool {
    let is_start = |name: &&str| name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    word.len() >= 3 && MONTHS.iter().any(is_start)
}

/// `2026-03-16`, `16/03/2026`, `16-Mar-2026`, `16Mar2026`.
fn is_date(text: &str) -> bool {
    let parts = || text.split(['-', '/']);
    let letters = text.trim_matches(|c: char| !c.is_ascii_alphabetic());
    let has_date = (0..text.len()).any(|at| starts_like(&text.as_bytes()[at..], "20##-##-##"));
    (parts().count() == 3 && parts().all(is_integer)) || has_date || is_month(letters)
}

fn is_random(part: &str) -> bool {
    let bytes = part.as_bytes();
    // `1024x1024x256` and `12345678e` are numbers.
    if bytes.iter().all(|byte| byte.is_ascii_digit() || b"xeE+,".contains(byte)) {
        return false;
    }
    let turns = bytes.windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
    turns >= RANDOM_TURNS
        || (turns > 0 && bytes.len() >= HASH_DIGITS && bytes.iter().all(u8::is_ascii_hexdigit))
}

/// A date that is spelt out is several tokens, and so is a time with its zone or its milliseconds.
fn mark_dates(all: &mut [Token], line: &str) {
    let text = |token: Option<&Token>| token.map_or("", |token| &line[token.range.clone()]);
    let is_day = |text: &str| text.len() <= 2 && is_integer(text);
    let mut dated = Vec::new();
    for at in 0..all.len() {
        let (before, word, next) =
            (text(all.get(at.wrapping_sub(1))), text(all.get(at)), text(all.get(at + 1)));
        if all[at].sort == Sort::Clock {
            let has_fraction = line[all[at].range.end..].starts_with(',')
                && all.get(at + 1).is_some_and(|it| it.range.start == all[at].range.end + 1);
            dated.extend((has_fraction || is_in(TIME_ZONES, next)).then_some(at + 1));
        } else if all[at].sort == Sort::Word
            && (is_day(before) || next.starts_with(|c: char| c.is_ascii_digit()))
            && is_month(word)
        {
            let first = at - usize::from(is_day(before));
            dated.extend(first..=at + usize::from(is_day(next)));
            dated.extend(first.checked_sub(1).filter(|&day| is_in(WEEKDAYS, text(all.get(day)))));
            let is_year =
                |&year: &usize| text(all.get(year)).len() == 4 && text(all.get(year)).starts_with("20");
            dated.extend((at + 1..=at + DATE_TOKENS).find(is_year));
        }
    }
    for at in dated {
        (all[at].sort, all[at].shape) = (Sort::Date, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lasting(line: &str) -> String {
        let kept = tokens(line).into_iter().filter(|token| !token.sort.is_fleeting());
        kept.map(|token| &line[token.range]).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn knows_times_dates_and_addresses() {
        assert_eq!(lasting("started Mon Mar 2 09:12:02 UTC 2026 with 4 ranks"), "started with 4 ranks");
        assert_eq!(lasting("2026-03-02 09:12:02,051 INFO at 0x7f3a on 10.1.2.3:5000"), "INFO at on");
        assert_eq!(lasting("on 2Mar2026, run 3kx9a2bq, commit 9fceb02"), "on run commit");
    }

    #[test]
    fn finds_values_however_they_are_set_off() {
        assert_eq!(
            lasting("tol....1.5e-08 --lr=0.1 step 5/300 größe: 64x64x32."),
            "tol 1.5e-08 --lr 0.1 step 5 300 größe 64x64x32"
        );
        assert_eq!(lasting("nodes n[012-015,020] may differ"), "nodes n[012-015,020] may differ");
    }
}
