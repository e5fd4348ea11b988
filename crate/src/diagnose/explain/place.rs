//! A line of one of the user's own files, as claims and steps refer to it.

use std::fmt;

use super::edit::{self, Edit};
use crate::job::{Called, Document};
use crate::report::{Citation, Part, Step};
use crate::text::code;

#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub document: &'a Document,
    /// `None` for the file as a whole, as when it lacks something.
    pub line: Option<u64>,
}

impl<'a> Place<'a> {
    pub fn new(document: &'a Document, line: u64) -> Self {
        Self { document, line: Some(line) }
    }

    pub fn whole(document: &'a Document) -> Self {
        Self { document, line: None }
    }

    pub fn of(called: Called<'a>) -> Self {
        Self::new(&called.file.document, called.command.first_line)
    }

    pub fn citation(self) -> Citation {
        let part = self.line.map_or(Part::Text, Part::Line);
        Citation { file: self.document.name.clone(), role: self.document.role, part }
    }

    /// A step that rests on this place, with these changes to its file.
    pub fn step(self, text: impl Into<String>, edits: &[Edit]) -> Step {
        let diff = edit::diff(self.document, edits);
        Step { text: text.into(), diff, citations: vec![self.citation()], ..Step::default() }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line} of ")?;
        }
        f.write_str(&code(self.document.base_name()))
    }
}
