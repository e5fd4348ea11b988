//! A pattern as the build sees it: known to compile, and with its literals derived from its syntax tree.

#[path = "../src/pattern/compiled.rs"]
mod compiled;
#[path = "../src/pattern/literal.rs"]
#[allow(dead_code, reason = "the product uses the rest")]
mod literal;

use std::error::Error;

use regex_syntax::hir::{Hir, HirKind};
use serde::{Deserialize, Serialize};

use compiled::Compiled;
pub use compiled::{SHORTEST_TRIGGER, are_triggers, shortest};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "Compiled")]
pub struct Pattern(Compiled);

impl From<Pattern> for Compiled {
    /// What the product can work out for itself need not weigh on the page.
    fn from(Pattern(mut compiled): Pattern) -> Self {
        if literal::compile(&compiled.source).required == compiled.required {
            compiled.required.clear();
        }
        compiled
    }
}

impl Pattern {
    pub fn required(&self) -> &[String] {
        &self.0.required
    }
}

impl TryFrom<String> for Pattern {
    type Error = Box<dyn Error>;

    fn try_from(source: String) -> Result<Self, Self::Error> {
        // The product's engine takes less than the parser does.
        regex_lite::Regex::new(&source)?;
        let tree = regex_syntax::parse(&source)?;
        Ok(Self(Compiled { required: required(&tree), source }))
    }
}

/// Literals of which every match holds one, each as long as can be.
fn required(tree: &Hir) -> Vec<String> {
    match tree.kind() {
        HirKind::Literal(literal) => str::from_utf8(&literal.0).map(str::to_owned).into_iter().collect(),
        HirKind::Capture(group) => required(&group.sub),
        HirKind::Repetition(repeat) if repeat.min > 0 => required(&repeat.sub),
        HirKind::Concat(parts) => {
            parts.iter().map(required).max_by_key(|it| shortest(it)).unwrap_or_default()
        }
        HirKind::Alternation(branches) => {
            let each: Vec<_> = branches.iter().map(required).collect();
            if each.iter().any(Vec::is_empty) { Vec::new() } else { each.concat() }
        }
        HirKind::Repetition(_) | HirKind::Class(_) | HirKind::Look(_) | HirKind::Empty => Vec::new(),
    }
}
