//! The nom parsers that most line grammars share.

use nom::{IResult, Parser};

use super::bytes::find;

pub type Parsed<'a, T> = IResult<&'a str, T, ()>;

pub const NO_MATCH: nom::Err<()> = nom::Err::Error(());

/// Each byte's value as a hexadecimal digit, or 16.
const DIGITS: [u8; 256] = {
    let (mut digits, mut byte) = ([16; 256], 0u8);
    while byte < 128 {
        if let Some(digit) = (byte as char).to_digit(16) {
            digits[byte as usize] = digit as u8;
        }
        byte += 1;
    }
    digits
};

/// `1f`. Nearly every line of a report has numbers, and nom's own parsers take three times as long over them.
#[inline]
pub fn bare_hex(text: &str) -> Parsed<'_, u64> {
    let (mut value, mut length) = (0, 0);
    while let Some(digit @ 0..16) = text.as_bytes().get(length).map(|&byte| DIGITS[usize::from(byte)]) {
        (value, length) = (value << 4 | u64::from(digit), length + 1);
    }
    let fits = length <= 16 || text.bytes().take(length - 16).all(|digit| digit == b'0');
    if length > 0 && fits { Ok((&text[length..], value)) } else { Err(NO_MATCH) }
}

/// `0x1f`
#[inline]
pub fn hex(text: &str) -> Parsed<'_, u64> {
    bare_hex(text.strip_prefix("0x").ok_or(NO_MATCH)?)
}

/// `42`
#[inline]
pub fn number(text: &str) -> Parsed<'_, u32> {
    let (mut value, mut length) = (0u64, 0);
    while value >> 32 == 0
        && let Some(digit @ b'0'..=b'9') = text.as_bytes().get(length)
    {
        (value, length) = (10 * value + u64::from(digit - b'0'), length + 1);
    }
    match u32::try_from(value) {
        Ok(value) if length > 0 => Ok((&text[length..], value)),
        _ => Err(NO_MATCH),
    }
}

/// One or more ASCII characters that pass `test`, which is given bytes, as they need no decoding.
#[inline]
pub fn run_of(text: &str, test: impl Fn(u8) -> bool) -> Parsed<'_, &str> {
    match text.bytes().position(|byte| !(byte.is_ascii() && test(byte))).unwrap_or(text.len()) {
        0 => Err(NO_MATCH),
        length => Ok((&text[length..], &text[..length])),
    }
}

/// `4194304` or `4,194,304`
#[inline]
pub fn amount(text: &str) -> Parsed<'_, u64> {
    let add = |sum: u64, digit: u8| sum.checked_mul(10)?.checked_add(u64::from(digit - b'0'));
    let (rest, digits) = run_of(text, |byte| byte.is_ascii_digit() || byte == b',')?;
    Ok((rest, digits.bytes().filter(u8::is_ascii_digit).try_fold(0, add).ok_or(NO_MATCH)?))
}

/// `4.00 GiB`, `540,000 bytes`, `12884901888`
pub fn size_in_bytes(text: &str) -> Option<u64> {
    let (rest, whole) = amount(text).ok()?;
    let hundredths =
        rest.strip_prefix('.').and_then(|digits| digits.get(..2)?.parse::<u64>().ok()).unwrap_or(0);
    let prefix = rest
        .chars()
        .find(char::is_ascii_alphabetic)
        .and_then(|prefix| "KMGT".find(prefix.to_ascii_uppercase()));
    let unit = prefix.map_or(1, |index| 1024 << (10 * index));
    Some(whole.saturating_mul(unit).saturating_add(hundredths * unit / 100))
}

/// Anything up to the next space.
#[inline]
pub fn word(text: &str) -> Parsed<'_, &str> {
    let (word, rest) = text.split_at(find(text.as_bytes(), 0, b' ').unwrap_or(text.len()));
    if word.is_empty() { Err(NO_MATCH) } else { Ok((rest, word)) }
}

/// What `parser` reads just after the first `marker` in `text`.
pub fn after<'a, T>(
    text: &'a str,
    marker: &str,
    mut parser: impl Parser<&'a str, Output = T, Error = ()>,
) -> Option<T> {
    Some(parser.parse(super::cut(text, marker)?.1).ok()?.1)
}
