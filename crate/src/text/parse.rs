//! The nom parsers that most line grammars share.

use nom::bytes::complete::{tag, take_till1, take_while1};
use nom::character::complete::hex_digit1;
use nom::sequence::preceded;
use nom::{IResult, Parser};

pub type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// `1f`
pub fn bare_hex(text: &str) -> Parsed<'_, u64> {
    hex_digit1.map_res(|digits| u64::from_str_radix(digits, 16)).parse(text)
}

/// `0x1f`
pub fn hex(text: &str) -> Parsed<'_, u64> {
    preceded(tag("0x"), bare_hex).parse(text)
}

/// `42`
pub fn number(text: &str) -> Parsed<'_, u32> {
    nom::character::complete::u32(text)
}

/// `4194304` or `4,194,304`
pub fn amount(text: &str) -> Parsed<'_, u64> {
    let add = |sum: u64, digit: u8| sum.checked_mul(10)?.checked_add(u64::from(digit - b'0'));
    take_while1(|c: char| c.is_ascii_digit() || c == ',')
        .map_opt(|digits: &str| digits.bytes().filter(u8::is_ascii_digit).try_fold(0, add))
        .parse(text)
}

/// Anything up to the next space.
pub fn word(text: &str) -> Parsed<'_, &str> {
    take_till1(|c| c == ' ').parse(text)
}

/// What `parser` reads just after the first `marker` in `text`.
pub fn after<'a, T>(
    text: &'a str,
    marker: &str,
    mut parser: impl Parser<&'a str, Output = T, Error = ()>,
) -> Option<T> {
    Some(parser.parse(super::cut(text, marker)?.1).ok()?.1)
}
