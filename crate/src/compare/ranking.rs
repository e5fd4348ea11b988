//! Weighs the changes against the fault, and lists the likeliest.

use super::change::{Change, Kind, quoted, words_of};
use super::{GoodRun, note};
use crate::job::Document;
use crate::limits;
use crate::report::{Citation, Claim, Finding, Part, Span};
use crate::text::{Order, counted};

/// A change of less weight is listed only among the first few.
const UNLIKELY: i32 = 40;
const FEW_CHANGES: usize = 5;
/// What a user wrote is a likelier cause than what a program made of it.
const WRITTEN_BONUS: i32 = 4;
/// A whole line that a user added or took out is likelier still.
const WRITTEN_LINE_BONUS: i32 = 12;

pub struct Ranking<'a> {
    fault: Option<&'a Finding>,
    fault_words: Vec<&'a str>,
    found: Vec<Weighed>,
}

/// A change with its weight, as the report gives it.
struct Weighed {
    weight: i32,
    values: Option<(String, String)>,
    claim: Claim,
}

impl<'a> Ranking<'a> {
    pub fn new(fault: Option<&'a Finding>) -> Self {
        Self { fault, fault_words: fault.map(words_of).unwrap_or_default(), found: Vec::new() }
    }

    pub fn add_of_logs(&mut self, changes: Vec<Change>, good: &GoodRun) {
        for change in changes.into_iter().filter(|change| change.kind != Kind::Result) {
            let weight = change.weight(self.fault, &self.fault_words);
            let mut claim = note(change.kind.id(), change.text);
            claim.evidence.extend(change.ours);
            claim.citations.extend(change.good.map(|at| good.cite(at)));
            self.found.push(Weighed { weight, values: change.values, claim });
        }
    }

    /// `old` is the good run's.
    pub fn add_of_documents(&mut self, changes: Vec<Change>, old: &Document, new: &Document) {
        let cite = |document: &Document, at: Span| Citation {
            file: document.name.clone(),
            role: document.role,
            part: Part::Line(at.first_line),
        };
        for change in changes {
            let is_line = matches!(change.kind, Kind::NewLines | Kind::LostLines);
            let bonus = if is_line { WRITTEN_LINE_BONUS } else { WRITTEN_BONUS };
            let weight = change.weight(self.fault, &self.fault_words) + bonus;
            let mut claim =
                note(change.kind.id(), format!("In {}: {}", quoted(new.base_name()), change.text));
            claim
                .citations
                .extend(change.ours.map(|at| cite(new, at)).or(change.good.map(|at| cite(old, at))));
            self.found.push(Weighed { weight, values: change.values, claim });
        }
    }

    /// The changes to list, each once, and the note that counts the rest.
    pub fn likeliest(mut self) -> (Vec<Claim>, Option<Claim>) {
        self.found.order_by(|it| -it.weight);
        let (mut listed, mut unlisted) = (Vec::<&Weighed>::new(), 0);
        for next in &self.found {
            // A script's line is not shared with the log's, so the log's stays.
            let is_same = |known: &&Weighed| {
                known.claim.text == next.claim.text
                    || (next.values.is_some()
                        && known.values == next.values
                        && known.claim.evidence.len() >= next.claim.evidence.len())
            };
            if listed.iter().any(is_same) {
                continue;
            }
            if listed.len() < if next.weight < UNLIKELY { FEW_CHANGES } else { limits::CHANGES } {
                listed.push(next)
            } else {
                unlisted += 1
            }
        }
        let rest = (unlisted > 0).then(|| {
            let verb = if unlisted == 1 { "is" } else { "are" };
            note(
                "changes-unlisted",
                format!("{} {verb} not listed.", counted(unlisted, "less likely change")),
            )
        });
        (listed.into_iter().map(|it| it.claim.clone()).collect(), rest)
    }
}
