//! The parts of a reply that fit, and their layout.

use crate::limits::REPLY_CHARS;

/// What a step's number and the gap before it take, with the heading of the first.
const STEP_MARGIN: usize = 24;

/// In the order in which they are read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Caveat,
    Verdict,
    Meaning,
    Place,
    Quote,
    Listing,
    Cause,
    /// What differs from the run that worked.
    Change,
    Rival,
    /// A request for what would settle the matter.
    Question,
    /// With its place among the finding's steps.
    Step(usize),
    /// One for what may help if the steps do not.
    Request,
    Link,
}

#[derive(Default)]
pub struct Draft {
    parts: Vec<(Section, String)>,
}

impl Draft {
    /// Adds the part if it fits, and says whether it did.
    pub fn add(&mut self, section: Section, text: String) -> bool {
        if text.is_empty() {
            return false;
        }
        let place = self.parts.partition_point(|(other, _)| *other <= section);
        self.parts.insert(place, (section, text));
        // No text has more characters than bytes, however a mail program counts them.
        let fits = self.text().len() < REPLY_CHARS;
        if !fits {
            self.parts.remove(place);
        }
        fits
    }

    pub fn offer(&mut self, section: Section, text: Option<String>) {
        self.add(section, text.unwrap_or_default());
    }

    /// The bytes that one more step may have.
    pub fn room(&self) -> usize {
        REPLY_CHARS.saturating_sub(self.text().len() + STEP_MARGIN)
    }

    pub fn text(&self) -> String {
        let steps = self.parts.iter().filter(|(section, _)| matches!(section, Section::Step(_))).count();
        let (mut text, mut number) = (String::new(), 0);
        for (section, part) in &self.parts {
            text += match section {
                _ if text.is_empty() => "",
                Section::Meaning | Section::Place => " ",
                _ => "\n\n",
            };
            if let Section::Step(_) = section {
                number += 1;
                if number == 1 {
                    let is_open = self.parts.iter().any(|(section, _)| *section == Section::Question);
                    text += if is_open { "Meanwhile:\n" } else { "What to do:\n" };
                }
                if steps > 1 {
                    text += &format!("{number}. ");
                }
            }
            text += part;
        }
        text + "\n"
    }
}
