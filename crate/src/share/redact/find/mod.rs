//! Recognises private details by their form or by the words around them. Each file knows one family.

mod addresses;
mod cloud;
mod columns;
mod hosts;
mod jobs;
mod label;
mod paths;
mod secrets;
mod users;

use std::ops::Range;

use regex_lite::Regex;

pub use self::columns::Columns;
pub use self::hosts::host;
use self::label::Labelled;
use self::paths::Landmarks;
use super::escapes;
use super::kind::Shape;
use super::vocabulary::SYSTEM_ACCOUNTS;
use super::word::words;
use crate::Site;
use crate::pattern::Pattern;

/// A private value in a line.
pub struct Found {
    pub range: Range<usize>,
    pub shape: Shape,
    /// Only its form or its place suggests it, so it may as well be the name of a function or a library.
    pub guess: bool,
}

impl Found {
    pub fn sure(range: Range<usize>, shape: Shape) -> Self {
        Self { range, shape, guess: false }
    }

    pub fn guess(range: Range<usize>, shape: Shape) -> Self {
        Self { range, shape, guess: true }
    }

    /// Whether it is a guess that starts in one of `ranges`, which ascend.
    pub fn is_guess_within(&self, ranges: &[Range<usize>]) -> bool {
        let next = ranges.partition_point(|range| range.end <= self.range.start);
        self.guess && ranges.get(next).is_some_and(|range| range.contains(&self.range.start))
    }
}

/// What a line holds.
#[derive(Default)]
pub struct Findings {
    pub private: Vec<Found>,
    /// The parts of its paths that name installed software or a source file, in order.
    pub software: Vec<Range<usize>>,
}

pub struct Finder {
    landmarks: Landmarks,
    patterns: Vec<Regex>,
    /// The same behind their literals, which cannot say where a group stands.
    quick_patterns: Vec<Pattern>,
}

impl Finder {
    pub fn new(site: &Site) -> Self {
        Self {
            landmarks: Landmarks::new(&site.knowledge()),
            // `Site::parse` has reported any pattern that does not compile.
            patterns: site.redact.iter().filter_map(|pattern| Regex::new(pattern).ok()).collect(),
            quick_patterns: site.redact.iter().map(|pattern| Pattern::new(pattern)).collect(),
        }
    }

    pub fn find(&self, line: &str) -> Findings {
        let Some(unescaped) = escapes::undo(line) else { return self.find_as_written(line) };
        let Findings { private, software } = self.find_as_written(&unescaped.text);
        let mut private: Vec<_> = private.into_iter().map(|found| unescaped.place(found)).collect();
        // A group's pattern may spell an escape out.
        private.extend(self.by_patterns(line));
        Findings { private, software: software.into_iter().map(|range| unescaped.range(range)).collect() }
    }

    pub fn find_in_file_name(&self, name: &str) -> Findings {
        const HERE: &str = "./";
        if name.starts_with('/') || !name.contains('/') {
            return self.find(name);
        }
        let Findings { private, software } = self.find(&format!("{HERE}{name}"));
        let moved = |range: Range<usize>| {
            range.start.saturating_sub(HERE.len())..range.end.saturating_sub(HERE.len())
        };
        Findings {
            private: private.into_iter().map(|found| Found { range: moved(found.range), ..found }).collect(),
            software: software.into_iter().map(moved).collect(),
        }
    }

    /// Whether one of the group's patterns matches, which may depend on any digit.
    pub fn has_pattern_for(&self, line: &str) -> bool {
        self.quick_patterns.iter().any(|pattern| pattern.is_match(line))
    }

    fn by_patterns(&self, line: &str) -> impl Iterator<Item = Found> {
        let matches = self.patterns.iter().flat_map(move |pattern| pattern.captures_iter(line));
        let parts = matches.filter_map(|captures| captures.get(1).or_else(|| captures.get(0)));
        parts.filter(|part| !part.is_empty()).map(|part| Found::sure(part.range(), Shape::Site))
    }

    fn find_as_written(&self, line: &str) -> Findings {
        let Findings { mut private, software } = paths::find(line, &self.landmarks);
        let mut secret_end = 0;
        for word in words(line) {
            secrets::by_form(word, &mut private);
            addresses::find(word, &mut private);
            cloud::find(word, &mut private);
            jobs::in_name(word, &mut private);
            if let Some(labelled) = Labelled::at(word) {
                // A secret may run to the end of the line, and need not be looked into.
                if word.start >= secret_end
                    && let Some(secret) = secrets::by_label(&labelled)
                {
                    secret_end = secret.end;
                    private.push(Found::sure(secret, Shape::Secret));
                }
                users::by_label(&labelled, &mut private);
                jobs::by_label(&labelled, &mut private);
                hosts::by_label(&labelled, &mut private);
            }
            hosts::find(word, &mut private);
        }
        users::in_listing(line, &mut private);
        private.extend(secrets::arguments(line).map(|range| Found::sure(range, Shape::Secret)));
        private.retain(|found| {
            let is_account = found.shape == Shape::User && SYSTEM_ACCOUNTS.has(&line[found.range.clone()]);
            !is_account && !found.range.is_empty() && !found.is_guess_within(&software)
        });
        private.extend(self.by_patterns(line));
        Findings { private, software }
    }
}
