//! A claim together with the values in it, so that it can be told from its wording.

use std::fmt::Display;

use super::place::Place;
use crate::report::{Claim, Confidence, Span};
use crate::text::fill;

/// Links hide a claim by its id, and released links by its values too (`share/link/hidden.rs`). So a sentence may
/// be reworded freely, but it keeps its id, and each value keeps its name and its form.
#[derive(Clone)]
pub struct Statement {
    pub claim: Claim,
    values: Vec<(&'static str, String)>,
}

impl Statement {
    /// `wording` with each `{name}` filled in from `values`. It is only possible, and cites nothing, until told more.
    pub fn new(id: &str, wording: &str, values: &[(&'static str, &dyn Display)]) -> Self {
        let values = values.iter().map(|(name, value)| (*name, value.to_string())).collect();
        let mut statement = Self { claim: Claim::new(id, wording, Confidence::Possible, &[]), values };
        if let Some(text) = statement.worded(wording) {
            statement.claim.text = text;
        }
        statement
    }

    /// What it would say in another `wording`. `None` if that needs a value which it lacks.
    pub fn worded(&self, wording: &str) -> Option<String> {
        fill(wording, |wanted| {
            self.values.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.clone())
        })
    }

    pub fn rests_on(mut self, evidence: &[Span], confidence: Confidence) -> Self {
        (self.claim.evidence, self.claim.confidence) = (evidence.to_vec(), confidence);
        self
    }

    pub(super) fn citing<'a>(mut self, places: impl IntoIterator<Item = Place<'a>>) -> Self {
        self.claim.citations.extend(places.into_iter().map(Place::citation));
        self.claim.citations.dedup();
        self
    }

    pub fn proven(self, evidence: &[Span]) -> Self {
        self.rests_on(evidence, Confidence::Proven)
    }

    pub fn likely(self, evidence: &[Span]) -> Self {
        self.rests_on(evidence, Confidence::Likely)
    }

    pub fn possible(self, evidence: &[Span]) -> Self {
        self.rests_on(evidence, Confidence::Possible)
    }
}

pub fn claims(statements: &[Statement]) -> Vec<Claim> {
    statements.iter().map(|statement| statement.claim.clone()).collect()
}
