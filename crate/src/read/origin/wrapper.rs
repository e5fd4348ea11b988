//! Prefixes that say nothing of the author: mail quoting, timestamps and container names.

use super::clean::skip_blanks;
use crate::text::bytes::find;
use crate::text::cut;
use crate::text::parse::run_of;

/// `line` without its wrappers. The padding of a rank label after them is kept.
#[inline]
pub fn unwrap(mut line: &str) -> &str {
    while let Some(rest) = one_wrapper(skip_blanks(line)) {
        line = rest.strip_prefix(' ').unwrap_or(rest);
    }
    line
}

#[inline]
fn one_wrapper(text: &str) -> Option<&str> {
    match text.as_bytes().first()? {
        b'>' => Some(&text[1..]),
        b'a'..=b'z' => container(text),
        _ => timestamp(text),
    }
}

/// What follows a leading timestamp.
#[inline(always)]
pub fn timestamp(text: &str) -> Option<&str> {
    // Every line gets here, so the bytes that each form must have are checked first.
    match text.as_bytes() {
        [b'[', b'0'..=b'9' | b'.' | b' ' | b'\t' | b'F'..=b'W', ..] => bracketed_time(text),
        [b'0'..=b'9', _, b':', _, _, b':', ..] => clock(text)?.strip_prefix(' '),
        [b'0'..=b'9', _, _, _, b'-', ..] => iso_time(text),
        [b'A'..=b'W', _, _, b' ', ..] => syslog(text).or_else(|| open_mpi_time(text)),
        _ => None,
    }
}

/// Whether `text` starts with `shape`, in which `0` stands for any digit.
fn starts_like(text: &str, shape: &[u8]) -> bool {
    let fits = |(byte, want): (&u8, &u8)| if *want == b'0' { byte.is_ascii_digit() } else { byte == want };
    text.len() >= shape.len() && text.as_bytes().iter().zip(shape).all(fits)
}

fn clock(text: &str) -> Option<&str> {
    let is_time_or_zone = |byte| matches!(byte, b'0'..=b'9' | b'.' | b',' | b':' | b'+' | b'-' | b'Z');
    starts_like(text, b"00:00:00").then(|| Some(run_of(text, is_time_or_zone).ok()?.0))?
}

fn iso_time(text: &str) -> Option<&str> {
    (starts_like(text, b"0000-00-00T") || starts_like(text, b"0000-00-00 ")).then(|| clock(&text[11..]))?
}

/// `[ 4778.915423]`, `[2026-03-04 05:06:07]`, `[Mon Oct 29 12:07:39 2018]`
#[inline]
fn bracketed_time(text: &str) -> Option<&str> {
    const MOST_BYTES: usize = 40;
    let end = find(&text.as_bytes()[..text.len().min(MOST_BYTES)], 0, b']')?;
    let inside = text[1..end].trim_ascii_start();
    let seconds = inside.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') && inside.contains('.');
    let time = iso_time(inside).or_else(|| clock(inside)).is_some() || starts_with_weekday(inside);
    (seconds || time).then(|| &text[end + 1..])
}

fn starts_with_weekday(text: &str) -> bool {
    matches!(text.get(..4), Some("Mon " | "Tue " | "Wed " | "Thu " | "Fri " | "Sat " | "Sun "))
}

/// `Oct 29 12:07:39`, and any `host kernel:` or `host slurmd[41]:`
fn syslog(text: &str) -> Option<&str> {
    let day = text.get(3..)?.strip_prefix(' ')?.trim_ascii_start();
    let time = day.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(' ')?;
    let after_time = clock(time)?;
    // `ts` prints the time alone, and the message after it may well have a colon.
    let source = cut(after_time, ": ").filter(|(source, _)| {
        let is_tagged = source.ends_with(" kernel") || (source.ends_with(']') && !source.contains(" ["));
        is_tagged && source.split_ascii_whitespace().count() == 2
    });
    Some(source.map_or(after_time, |(_, rest)| rest))
}

/// `Fri Dec 25 11:49:23 2026<stdout>:`, where a rank's tag may follow the year instead.
fn open_mpi_time(text: &str) -> Option<&str> {
    let end =
        starts_with_weekday(text).then(|| text.bytes().take(26).position(|b| b == b'<' || b == b'['))??;
    let rest = &text[end..];
    Some(rest.strip_prefix("<stdout>:").or_else(|| rest.strip_prefix("<stderr>:")).unwrap_or(rest))
}

/// Docker Compose's `llm-1  | `
#[inline]
fn container(text: &str) -> Option<&str> {
    let (name, rest) = text.split_at(find(text.as_bytes(), 0, b' ')?);
    let is_name = name.as_bytes().last()?.is_ascii_digit()
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_');
    is_name.then(|| rest.trim_ascii_start().strip_prefix('|'))?
}
