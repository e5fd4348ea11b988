//! Regular expressions, for every stage.
//!
//! A [`Pattern`] rules most texts out by its literals, and is handed to the [`Engine`] only when one passes.
//! Its results are remembered by their [`Shapes`].

mod compiled;
mod engine;
#[cfg(feature = "fast-regex")]
mod fast;
mod literal;
mod shapes;

use std::sync::OnceLock;

use serde::{Deserialize, Serialize, Serializer};

use compiled::Compiled;
pub use compiled::{SHORTEST_TRIGGER, are_triggers};
use engine::{Engine, Spans};
use shapes::Shapes;

use crate::text::{cut, holds};

#[derive(Debug, Deserialize)]
#[serde(from = "Compiled")]
pub struct Pattern {
    compiled: Compiled,
    /// The required literals, where `compiled` has none.
    derived: OnceLock<Vec<String>>,
    /// Boxed, as most patterns are never run.
    runner: OnceLock<Result<Box<Runner>, regex_lite::Error>>,
}

#[derive(Debug)]
struct Runner {
    engine: Engine,
    /// The index of each named group, and its name without a trailing number.
    names: Vec<(usize, String)>,
    /// Every match starts with one of these. Empty if nothing is certain.
    leading: Vec<String>,
    shapes: Shapes,
}

/// The groups of one match.
pub struct Groups<'a> {
    text: &'a str,
    spans: Spans,
}

impl<'a> Groups<'a> {
    #[inline]
    pub fn get(&self, index: usize) -> Option<&'a str> {
        self.text.get(self.spans.get(index)?.clone()?)
    }

    /// The text after the match.
    fn rest(&self) -> &'a str {
        self.spans[0].as_ref().map_or("", |whole| &self.text[whole.end..])
    }
}

impl From<Compiled> for Pattern {
    fn from(compiled: Compiled) -> Self {
        Self { compiled, derived: OnceLock::new(), runner: OnceLock::new() }
    }
}

impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.compiled.serialize(serializer)
    }
}

impl Pattern {
    pub fn new(source: &str) -> Self {
        literal::compile(source).into()
    }

    /// The same pattern, with other triggers than the `common` ones if it has any.
    pub fn avoiding(&self, common: &[String]) -> Self {
        literal::compile_avoiding(self.source(), common).into()
    }

    pub fn source(&self) -> &str {
        &self.compiled.source
    }

    /// Literals of which every match holds one. Empty if nothing is certain.
    pub fn required(&self) -> &[String] {
        if self.compiled.required.is_empty() {
            self.derived.get_or_init(|| literal::compile(self.source()).required)
        } else {
            &self.compiled.required
        }
    }

    pub fn error(&self) -> Option<&regex_lite::Error> {
        self.runner().err()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.groups(text).is_some()
    }

    #[inline]
    pub fn groups<'a>(&self, text: &'a str) -> Option<Groups<'a>> {
        // A pattern that no text gets past is never compiled.
        if self.runner.get().is_none() && !self.may_match(text) {
            return None;
        }
        let runner = self.runner().ok()?;
        let spans = runner.shapes.recall(
            text,
            || if self.may_match(text) { runner.earliest_start(text) } else { None },
            |start| runner.engine.search(text, start),
        )?;
        Some(Groups { text, spans })
    }

    /// Each match in turn. The pattern must not match the empty text.
    pub fn all_groups<'a>(&self, text: &'a str) -> impl Iterator<Item = Groups<'a>> {
        let mut rest = text;
        std::iter::from_fn(move || self.groups(rest).inspect(|found| rest = found.rest()))
    }

    /// The named groups that took part in a match. `rank2` counts as `rank`, since names cannot repeat.
    pub fn fields<'a>(&'a self, text: &'a str) -> Option<impl Iterator<Item = (&'a str, &'a str)>> {
        let groups = self.groups(text)?;
        let names = self.runner().ok()?.names.iter();
        let fields = names.filter_map(move |(index, name)| Some((name.as_str(), groups.get(*index)?.trim())));
        Some(fields.filter(|(_, value)| !value.is_empty()))
    }

    fn may_match(&self, text: &str) -> bool {
        self.required().is_empty() || self.required().iter().any(|literal| holds(text, literal))
    }

    fn runner(&self) -> Result<&Runner, &regex_lite::Error> {
        self.runner.get_or_init(|| Runner::new(&self.compiled.source).map(Box::new)).as_deref()
    }
}

impl Runner {
    fn new(source: &str) -> Result<Self, regex_lite::Error> {
        let engine = Engine::new(source)?;
        let names = engine.group_names().enumerate().filter_map(|(index, name)| {
            Some((index, name?.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned()))
        });
        let names = names.collect();
        Ok(Self { engine, names, leading: literal::leading(source), shapes: Shapes::new(source) })
    }

    /// `None` if the literals show that there is no match.
    fn earliest_start(&self, text: &str) -> Option<usize> {
        if self.leading.is_empty() {
            return Some(0);
        }
        self.leading.iter().filter_map(|literal| Some(cut(text, literal)?.0.len())).min()
    }
}

#[cfg(test)]
impl Pattern {
    /// Panics unless every short cut finds in `texts` what the plain engine does, however the literals were derived.
    pub fn assert_agrees_with_plain_engine<'a>(&self, texts: impl Iterator<Item = &'a str>) {
        let plain = regex_lite::Regex::new(self.source()).unwrap();
        let (busy, at_run_time) = (Self::from(self.compiled.clone()), Self::new(self.source()));
        busy.runner().unwrap().engine.make_busy();
        for text in texts {
            let expected: Option<Spans> =
                plain.captures(text).map(|groups| groups.iter().map(|group| Some(group?.range())).collect());
            for pattern in [&busy, &at_run_time] {
                assert_eq!(
                    pattern.groups(text).map(|found| found.spans),
                    expected,
                    "{} in {text}",
                    self.source()
                );
            }
        }
    }
}
