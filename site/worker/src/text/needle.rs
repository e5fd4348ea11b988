//! The text that a search looks for.

use std::ops::Range;

use firstfault::internal::display_text;
use memchr::memmem::Finder;

/// Bytes kept on each side of a match in a part of a line that is cut.
const CONTEXT_BYTES: usize = 200;

/// Finds its text in either ASCII case, in a line as the viewer shows it.
pub struct Needle {
    finder: Finder<'static>,
    lowered: String,
}

impl Needle {
    pub fn new(text: &str) -> Self {
        Self { finder: Finder::new(&text.to_ascii_lowercase()).into_owned(), lowered: String::new() }
    }

    /// An empty needle is in every line.
    pub fn is_in(&mut self, raw: &str) -> bool {
        if self.finder.needle().is_empty() {
            return true;
        }
        self.lowered.clear();
        // The viewer shows no colour codes, and no no-break spaces, which start with 0xc2.
        match memchr::memchr2(0x1b, 0xc2, raw.as_bytes()) {
            Some(_) => self.lowered.push_str(&display_text(raw)),
            None => self.lowered.push_str(raw),
        }
        self.lowered.make_ascii_lowercase();
        self.finder.find(self.lowered.as_bytes()).is_some()
    }

    /// The first match that cutting `raw[start..end]` out would lose, with the text around it.
    pub fn rescue(&self, raw: &str, start: usize, end: usize) -> Option<String> {
        let text = display_text(&raw[self.at_risk(raw, start, end)?]);
        Some(text[self.around_match(&text, 0..text.len())?].to_owned())
    }

    /// Where that is, in a text that has no colour codes.
    pub fn place_to_spare(&self, text: &str, start: usize, end: usize) -> Option<Range<usize>> {
        self.around_match(text, self.at_risk(text, start, end)?)
    }

    /// A match may lie across either edge of a cut.
    fn at_risk(&self, text: &str, start: usize, end: usize) -> Option<Range<usize>> {
        let reach = self.finder.needle().len().checked_sub(1)?;
        Some(text.floor_char_boundary(start.saturating_sub(reach))..text.ceil_char_boundary(end + reach))
    }

    fn around_match(&self, text: &str, within: Range<usize>) -> Option<Range<usize>> {
        let at = within.start + self.finder.find(text[within].to_ascii_lowercase().as_bytes())?;
        let end = at + self.finder.needle().len() + CONTEXT_BYTES;
        Some(text.floor_char_boundary(at.saturating_sub(CONTEXT_BYTES))..text.ceil_char_boundary(end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ignores_case_and_colour() {
        let mut needle = Needle::new("Error: Heap");
        assert!(needle.is_in("==1==\x1b[31mERROR:\x1b[0m heap-use-after-free"));
        assert!(!needle.is_in("error: stack"));
    }

    #[test]
    fn rescues_only_a_match_that_the_cut_touches() {
        let is_rescued = |start, end| Needle::new("NaN").rescue("0123nan789", start, end).is_some();
        assert_eq!(
            [is_rescued(0, 4), is_rescued(0, 5), is_rescued(6, 9), is_rescued(7, 9)],
            [false, true, true, false]
        );
        assert_eq!(Needle::new("").rescue("0123", 1, 2), None);
    }
}
