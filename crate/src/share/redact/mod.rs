//! Replaces private details with stand-ins of the same shape.
//!
//! A [`Learner`] reads the whole log, so that a name recognised in one line is replaced in every line. A
//! [`Redactor`] applies the sender's choices to what was [`Learnt`]. `find` recognises values, `table` remembers
//! them, `report` redacts a whole report, and `whole_log` every line of a job.

mod added;
mod escapes;
mod find;
mod kind;
mod learner;
mod lookalike;
mod report;
mod table;
#[cfg(test)]
mod tests;
mod vocabulary;
mod whole_log;
mod word;

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use self::find::{Finder, Findings, Found};
use self::kind::Shape;
pub use self::kind::{Kind, Replaced};
pub use self::learner::{Learner, Learnt};
use self::table::Table;
use self::vocabulary::is_common_phrase;
pub use self::whole_log::LogWriter;
use crate::Site;
use crate::text::Order;

/// The sender's choices. The default redacts every kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Redaction {
    /// The kinds to leave as they are.
    pub keep: Vec<Kind>,
    /// Further words or phrases to replace, in function and file names too.
    pub words: Vec<String>,
    /// Values to leave as they are, whatever their kind.
    pub show: Vec<String>,
}

/// Redacted text that knows what was replaced.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marked {
    /// The text as it is shared.
    pub text: String,
    /// Its stand-ins, in order.
    pub marks: Vec<Mark>,
}

/// One stand-in within [`Marked::text`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// Its bytes.
    pub range: Range<usize>,
    /// Why it is there.
    pub kind: Kind,
    /// What it replaced. This is for the sender's eyes only.
    pub original: String,
}

/// Who wrote a text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Voice {
    Log,
    /// The name of one of the job's files, which is a path even with no leading `/`.
    FileName,
    /// Titles and advice. They quote the log, but their own `/path/to/file` is nobody's.
    Ours,
}

/// Applies one replacement table to any number of texts.
pub struct Redactor {
    choices: Redaction,
    finder: Finder,
    table: Table,
    /// The words of function names, file names and versions, which the diagnosis rests on. No guess replaces one.
    program_names: FxHashSet<String>,
    replaced: BTreeSet<Kind>,
}

impl Redactor {
    fn knowing(learnt: &Learnt, choices: &Redaction, site: &Site) -> Self {
        let words = choices.words.iter().map(|word| word.trim().to_owned()).filter(|word| !word.is_empty());
        let mut table = learnt.table.clone();
        table.make_room();
        Self {
            choices: Redaction { words: words.collect(), ..choices.clone() },
            finder: Finder::new(site),
            table,
            program_names: FxHashSet::default(),
            replaced: learnt.replaced_before.0.clone(),
        }
    }

    /// Notes the private values in `line`, so that they are also replaced where nothing gives them away.
    pub fn learn(&mut self, line: &str) {
        self.recognise(line, Voice::Log);
    }

    /// `line` with its private values replaced.
    pub fn redact(&mut self, line: &str) -> Marked {
        self.redact_with(line, Voice::Log, Vec::new())
    }

    /// The name of one of the job's files, with its private values replaced.
    pub fn redact_file_name(&mut self, name: &str) -> Marked {
        self.redact_with(name, Voice::FileName, Vec::new())
    }

    /// The kinds that have been replaced so far.
    pub fn replaced(&self) -> Replaced {
        Replaced(self.replaced.clone())
    }

    /// `all` holds the values that the caller knows to be in `line`.
    fn redact_with(&mut self, line: &str, voice: Voice, mut all: Vec<Found>) -> Marked {
        let Findings { private, software } = self.recognise(line, voice);
        all.extend(private);
        all.extend(self.known_in(line, &software));
        if let Some(unescaped) = escapes::undo(line) {
            let software = unescaped.within(&software);
            all.extend(self.known_in(&unescaped.text, &software).into_iter().map(|it| unescaped.place(it)));
        }
        for word in &self.choices.words {
            all.extend(added::occurrences(line, word).map(|range| Found::sure(range, Shape::Word)));
        }
        all.retain(|found| self.is_hidden(&line[found.range.clone()], found));
        all.order_by(|found| (found.range.start, usize::MAX - found.range.end));

        let mut marked = Marked::default();
        let mut done = 0;
        for found in all {
            if found.range.end <= done {
                continue;
            }
            // Of two values that overlap, the second's remainder must go too.
            let start = found.range.start.max(done);
            marked.text.push_str(&line[done..start]);
            let (mut stand_in, kind) = self.table.stand_in(&line[found.range.clone()], found.shape);
            if found.shape == Shape::Word && added::is_mangled(line, start) {
                stand_in = "x".repeat(found.range.end - start); // A mangled name spells out its parts' lengths.
            }
            done = found.range.end;
            let range = marked.text.len()..marked.text.len() + stand_in.len();
            marked.marks.push(Mark { range, kind, original: line[start..done].to_owned() });
            marked.text.push_str(&stand_in);
            self.replaced.insert(kind);
        }
        marked.text.push_str(&line[done..]);
        marked
    }

    /// The values that `line` itself gives away, which it enters in the table.
    fn recognise(&mut self, line: &str, voice: Voice) -> Findings {
        let mut findings = if voice == Voice::FileName {
            self.finder.find_in_file_name(line)
        } else {
            self.finder.find(line)
        };
        findings.private.retain(|found| {
            let value = &line[found.range.clone()];
            // A folder is no function, even when it has the name of one.
            let is_folder = found.shape != Shape::Ipv4 && line[found.range.end..].starts_with(['/', '\\']);
            let is_program_name = found.guess && !is_folder && self.program_names.contains(value);
            let is_ours = voice == Voice::Ours
                && found.shape != Shape::Site
                && is_common_phrase(value)
                && self.table.shape_of(value).is_none();
            !is_program_name && !is_ours
        });
        for found in &findings.private {
            self.table.enter(&line[found.range.clone()], found.shape, found.guess);
        }
        findings
    }

    /// The values that other lines gave away. Within the `software` of a path, only a sure one counts.
    fn known_in(&self, line: &str, software: &[Range<usize>]) -> Vec<Found> {
        let mut all = Vec::new();
        for word in word::words(line) {
            // AMD's `GPU node-1` is no host, even on a machine that has one of that name.
            let is_device = word.text().starts_with("node-") && word.follows(&["GPU"]);
            if is_device || word.text().starts_with("_Z") {
                continue;
            }
            let mut known = self.table.known_in(line, word);
            if self.table.is_like_a_host(word.text()) {
                known.push(Found::guess(word.range(), Shape::Host));
            }
            all.extend(
                known.into_iter().filter(|found| !found.guess || !self.program_names.contains(word.text())),
            );
        }
        all.retain(|found| !found.is_guess_within(software));
        all
    }

    fn is_hidden(&self, value: &str, found: &Found) -> bool {
        let is_redacted = |shape: Shape| !self.choices.keep.contains(&shape.kind());
        if found.shape == Shape::Word {
            return true;
        }
        if self.choices.show.iter().any(|shown| shown == value) {
            return false;
        }
        // A folder named after the job is kept with the job's id, but a password is not kept with its user's name.
        is_redacted(self.table.shape_of(value).unwrap_or(found.shape))
            || !found.guess && is_redacted(found.shape)
    }
}
