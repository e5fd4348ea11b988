//! Undoes what terminals, mail and web pages do to a line.

use crate::text::bytes::{find, word_at};
use crate::text::{is_plain, strip};

/// `str::trim_ascii_start` for a line that [`is_plain`] or has been through [`strip`].
#[inline]
pub fn skip_blanks(text: &str) -> &str {
    &text[text.bytes().position(|byte| byte > b' ').unwrap_or(text.len())..]
}

/// A line as it should be shown: plain text on one row, with its layout kept.
pub fn display_text(raw: &str) -> String {
    let raw = raw.trim_end();
    if is_plain(raw) {
        return raw.to_owned();
    }
    let mut text = String::with_capacity(raw.len());
    strip(raw, &mut text);
    text.trim_end().replace('\r', " ")
}

/// Appends `text`, which is trimmed, with each run of spaces and tabs made one space, so that no grammar can
/// depend on columns.
#[inline]
pub fn squeeze(text: &str, into: &mut String) {
    let bytes = text.as_bytes();
    let (mut kept_from, mut was_blank, mut was_dropped) = (0, 0, 0);
    let has_tabs = find(bytes, 0, b'\t').is_some();
    for start in (0..bytes.len()).step_by(64) {
        // No other control byte gets this far.
        let blank = word_at(bytes, start, |block| block.is_within(0, b' '));
        // A gap's first byte stays, unless it may be a tab.
        let dropped = if has_tabs { blank } else { blank & (blank << 1 | was_blank) };
        let mut edges = dropped ^ (dropped << 1 | was_dropped);
        (was_blank, was_dropped) = (blank >> 63, dropped >> 63);
        while edges != 0 {
            let at = start + edges.trailing_zeros() as usize;
            if dropped & edges & edges.wrapping_neg() != 0 {
                into.push_str(&text[kept_from..at]);
                into.extend(has_tabs.then_some(' '));
            }
            (kept_from, edges) = (at, edges & (edges - 1));
        }
    }
    into.push_str(&text[kept_from..]);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn squeezes_as_splitting_and_joining_does(text in "!(?:(?:[aé!]{1,9}|[ \t]{1,9}){0,40}|(?:[aé!]{1,9}| {1,9}){0,40})z") {
            let plain = text.split_whitespace().collect::<Vec<_>>().join(" ");
            let mut squeezed = String::new();
            squeeze(&text, &mut squeezed);
            prop_assert_eq!(squeezed, plain);
        }
    }
}
