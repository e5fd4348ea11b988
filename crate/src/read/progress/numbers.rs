//! The numbers in a line, as C, Fortran and Python print them. Dates, versions, addresses and paths have none.

use std::ops::Range;

use crate::limits::PROGRESS_NUMBERS;

/// More letters than this after digits make a word, and not a unit.
const UNIT_BYTES: usize = 9;
/// Fortran fills a field that is too narrow with at least this many stars.
const STARS: usize = 4;

#[derive(Clone, Debug)]
pub struct Number {
    /// Where it is in the line, with its total and any unit that is joined to it.
    pub bytes: Range<usize>,
    pub value: f64,
    pub is_whole: bool,
    /// The 300 of `89/300` or `89 of 300`.
    pub total: Option<f64>,
    unit_start: usize,
}

impl Number {
    /// The unit that is joined to it, or else the next word.
    pub fn unit<'a>(&self, line: &'a str) -> &'a str {
        let rest = line[self.unit_start..].trim_ascii_start();
        &rest[..rest.find(|c: char| !c.is_ascii_alphabetic() && c != '%').unwrap_or(rest.len())]
    }

    /// Stars in the place of a number.
    pub fn overflow(bytes: Range<usize>) -> Self {
        Self { unit_start: bytes.end, bytes, value: f64::INFINITY, is_whole: false, total: None }
    }

    pub fn may_be_seconds(&self, line: &str) -> bool {
        self.value.is_finite() && matches!(self.unit(line), "" | "s" | "sec" | "secs" | "seconds")
    }

    /// Whether it is no part of a name, as the 4 of `msd[4]` is.
    pub fn stands_free(&self, line: &str) -> bool {
        !matches!(line.as_bytes()[..self.bytes.start], [.., before, b'[' | b'('] if before > b' ')
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Replaces `found` with the numbers in `line` from `at` on.
pub fn find(line: &str, mut at: usize, found: &mut Vec<Number>) {
    found.clear();
    let bytes = line.as_bytes();
    while at < bytes.len() && found.len() < PROGRESS_NUMBERS {
        if !is_in_word(bytes[at]) && !matches!(bytes[at], b'-' | b'+' | b'.' | b'*' | b'/') {
            at += 1;
        } else if let Some(number) = number_at(line, at) {
            at = number.bytes.end;
            found.push(number);
        } else {
            at = end_of_word(bytes, at);
        }
    }
}

/// A word may hold digits and marks: `LJ-14`, `2026-12-25`, `/run/12/out`.
fn end_of_word(bytes: &[u8], start: usize) -> usize {
    let is_time = bytes[start].is_ascii_digit();
    if matches!(bytes[start], b'-' | b'+' | b'.' | b'*') {
        return start + bytes[start..].iter().take_while(|&&byte| byte == bytes[start]).count().max(1);
    }
    let mut end = start + 1;
    while let Some(&byte) = bytes.get(end) {
        let joins = matches!(byte, b'-' | b'.' | b'/') || (is_time && byte == b':');
        if !(is_in_word(byte) || (joins && bytes.get(end + 1).is_some_and(|&next| is_in_word(next)))) {
            break;
        }
        end += 1;
    }
    end
}

fn digits_end(bytes: &[u8], start: usize) -> usize {
    start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}

fn number_at(line: &str, start: usize) -> Option<Number> {
    let bytes = line.as_bytes();
    let first = start + usize::from(matches!(bytes[start], b'-' | b'+'));
    let (value, end, is_whole) = match bytes.get(first)? {
        b'0'..=b'9' | b'.' => decimal(line, start, first)?,
        b'n' | b'N' | b'i' | b'I' | b'*' => {
            let (value, end) = not_finite(line, start, first)?;
            return Some(Number { value, ..Number::overflow(start..end) });
        }
        _ => return None,
    };
    let (total, end) = match total_after(line, end) {
        Some((total, end)) if first == start => (Some(total), end),
        _ => (None, end),
    };
    let is_in_unit = |byte: &&u8| byte.is_ascii_alphabetic() || matches!(byte, b'%' | b'/');
    let unit_end = end + bytes[end..].iter().take_while(is_in_unit).count();
    let goes_on = match bytes[unit_end..] {
        [b'.' | b':', b'0'..=b'9', ..] | [b'0'..=b'9' | b'_', ..] => true,
        // A Fortran field may touch the next.
        [b'-', b'0'..=b'9', ..] => is_whole,
        _ => false,
    };
    let is_number = !goes_on && unit_end - end <= UNIT_BYTES && bytes.get(end) != Some(&b'/');
    is_number.then_some(Number { bytes: start..unit_end, value, is_whole, total, unit_start: end })
}

/// Its value, its end, and whether it is written as a whole number.
fn decimal(line: &str, start: usize, first: usize) -> Option<(f64, usize, bool)> {
    let bytes = line.as_bytes();
    let whole_end = digits_end(bytes, first);
    let has_point = bytes.get(whole_end) == Some(&b'.') && bytes.get(whole_end + 1) != Some(&b'.');
    let mantissa_end = if has_point { digits_end(bytes, whole_end + 1) } else { whole_end };
    let exponent_start = match bytes[mantissa_end..] {
        [b'e' | b'E' | b'd' | b'D', b'-' | b'+', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9', ..] => {
            mantissa_end + 1
        }
        // Fortran drops the letter to make room for a third digit.
        [b'-' | b'+', b'1'..=b'3', b'0'..=b'9', b'0'..=b'9', ref rest @ ..]
            if has_point && rest.first().is_none_or(|&next| next == b' ') =>
        {
            mantissa_end
        }
        _ => {
            let is_whole = mantissa_end <= whole_end + 1;
            return Some((line[start..mantissa_end].parse().ok()?, mantissa_end, is_whole));
        }
    };
    let end = digits_end(bytes, exponent_start + 1);
    let respelt = || format!("{}e{}", &line[start..mantissa_end], &line[exponent_start..end]).parse();
    let value: f64 = line[start..end].parse().or_else(|_| respelt()).ok()?;
    // A hash such as 12e4567 is no infinity.
    value.is_finite().then_some((value, end, false))
}

fn not_finite(line: &str, start: usize, first: usize) -> Option<(f64, usize)> {
    let rest = &line.as_bytes()[first..];
    if rest[0] == b'*' {
        let stars = rest.iter().take_while(|&&byte| byte == b'*').count();
        // Stars also make rules and banners, and hide secrets.
        let before = line[..start].trim_ascii_end().as_bytes();
        let is_field = matches!(before.last(), Some(b'=' | b'0'..=b'9'));
        return (stars >= STARS && is_field).then_some((f64::INFINITY, first + stars));
    }
    let length = rest.iter().take_while(|&&byte| is_in_word(byte)).count();
    let value = match &rest[..length] {
        b"nan" | b"NaN" | b"NAN" | b"NaNQ" => f64::NAN,
        b"inf" | b"Inf" | b"INF" | b"Infinity" | b"infinity" => f64::INFINITY,
        _ => return None,
    };
    // In `number of nan iterations` and `nan.py` it is a word.
    let is_word = match rest[length..] {
        [b' ', b'a'..=b'z', ..] => {
            let before = line[..start].trim_ascii_end();
            before.ends_with(" of") || before.ends_with(" or") || before.ends_with(" no") || before.is_empty()
        }
        [b'.' | b'/' | b'-', next, ..] => next.is_ascii_alphabetic(),
        _ => false,
    };
    (!is_word).then_some((value, first + length))
}

fn total_after(line: &str, end: usize) -> Option<(f64, usize)> {
    let rest = line[end..].trim_ascii_start();
    let rest = ["/", "of ", "out of "].iter().find_map(|word| rest.strip_prefix(word))?.trim_ascii_start();
    let start = line.len() - rest.len();
    let end = digits_end(line.as_bytes(), start);
    if matches!(line.as_bytes()[end..], [b'.', b'0'..=b'9', ..]) {
        return None;
    }
    Some((line[start..end].parse().ok()?, end))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(line: &str) -> String {
        let mut found = Vec::new();
        find(line, 0, &mut found);
        let shown = |number: &Number| match number.total {
            Some(total) => format!("{}/{total}", number.value),
            None => format!("{:?}", number.value),
        };
        found.iter().map(shown).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn reads_numbers_as_programs_print_them() {
        assert_eq!(values("E=-.25E+02 d=1.5D-01 x 0.5+105 y 3. z 12ms"), "-25.0 0.15 5e104 3.0 12.0");
        assert_eq!(values("DAV: 2 -0.4E+03-0.1E+02"), "2.0 -400.0 -10.0");
        assert_eq!(values("step 89/300, part 3 of 6, iteration 10/   500"), "89/300 3/6 10/500");
        assert_eq!(values("a -nan b=NaN c: tensor(inf) T =******* P = 1"), "NaN NaN inf inf 1.0");
    }

    #[test]
    fn finds_none_in_names_dates_and_prose() {
        for line in [
            "2026-12-25 20:41:41 12/25/2026 v1.2.3 4.1.6 10.0.0.1",
            "LJ-14 rank3 0x7f3a 3f2a9 12e4567 /run/12/out",
            "******** banner ******** nanny info number of nan iterations",
        ] {
            assert_eq!(values(line), "", "{line}");
        }
    }
}
