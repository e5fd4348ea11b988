//! Finds articles by a line from a log, a part of one, or a few words.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::article::{self, Article, Known};
use super::outline;
use crate::Site;
use crate::limits::MESSAGE_BYTES;
use crate::read::origin::Splitter;
use crate::text::Gather;
use crate::views::{Section, codes_named};

/// How many articles a search lists. The largest pack must fit, so that it can be browsed.
const LISTED: usize = 100;
/// A tool with fewer articles is found by searching, and is not offered.
const ARTICLES_OF_AN_OFFERED_TOOL: usize = 6;
const ENVELOPE_PARTS: usize = 3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Results {
    /// The best first.
    pub articles: Vec<Article>,
    /// How many match, or for no query, how many there are.
    pub total: usize,
    /// Signals, exit statuses, GPU errors and Xids.
    pub codes: Vec<Section>,
    /// For no query: the programs to browse.
    pub tools: Vec<String>,
}

/// How well an article fits a query, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// The query is its tool's name.
    Tool,
    /// The query is a line that its pattern matches.
    Line,
    /// The query's words stand together in its message or title.
    Phrase,
    /// The query is a line of a form that it knows.
    Form,
    /// They all stand somewhere in its tool, message or title.
    Heading,
    Anywhere,
}

struct Query {
    /// As a rule would see it.
    line: String,
    words: Vec<String>,
}

pub fn search(query: &str, site: &Site) -> Results {
    let knowledge = site.knowledge();
    let query = Query::of(&query[..query.floor_char_boundary(MESSAGE_BYTES)]);
    let all = article::all(&knowledge, &query.messages().collect::<Vec<_>>());
    let codes = codes_named(&query.line, &knowledge);
    if query.words.is_empty() {
        return Results { articles: Vec::new(), total: all.len(), codes, tools: tools(&all) };
    }
    let fitting = all.iter().enumerate().filter_map(|(index, known)| {
        Some((
            query.fit(known)?,
            known.article.group.is_none(),
            known.is_broad,
            known.article.title.as_str(),
            index,
        ))
    });
    let ranked: BTreeSet<_> = fitting.gather();
    let articles = ranked.iter().take(LISTED).map(|&(.., index)| all[index].article.clone()).collect();
    Results { articles, total: ranked.len(), codes, tools: Vec::new() }
}

fn tools(all: &[Known<'_>]) -> Vec<String> {
    let mut by_name = BTreeMap::<_, Vec<&Article>>::new();
    for known in all.iter().filter(|known| !known.article.tool.is_empty()) {
        by_name.entry(known.article.tool.to_lowercase()).or_default().push(&known.article);
    }
    let is_offered = |articles: &&Vec<&Article>| {
        articles.len() >= ARTICLES_OF_AN_OFFERED_TOOL || articles.iter().any(|it| it.group.is_some())
    };
    by_name.values().filter(is_offered).map(|articles| articles[0].tool.clone()).collect()
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

impl Query {
    fn of(text: &str) -> Self {
        let mut line = String::new();
        Splitter::default().split(1, text, |part| line.push_str(part.text));
        // `0:9` is an exit code, though it starts like a rank's label.
        if !line.contains(char::is_alphabetic) {
            line = text.trim().to_owned();
        }
        Self { words: words(&line), line }
    }

    fn fit(&self, Known { article, pattern, is_broad }: &Known<'_>) -> Option<Fit> {
        if words(&article.tool) == self.words {
            return Some(Fit::Tool);
        }
        // A pattern with no fixed words, as for "any other message", says nothing of the query.
        let pattern =
            pattern.filter(|pattern| !pattern.required().is_empty() || pattern.source().starts_with("(?i"));
        let is_its_line = pattern.is_some_and(|pattern| self.messages().any(|text| pattern.is_match(text)));
        if is_its_line && !is_broad {
            return Some(Fit::Line);
        }
        let printed = pattern.map(|pattern| outline::all(pattern.source())).unwrap_or_default();
        let heading =
            words(&[&article.tool, &article.printed, &printed, &article.title].map(String::as_str).join(" "));
        let is_phrase = |run: &[String]| run.iter().zip(&self.words).all(|(own, word)| is_like(own, word));
        if heading.windows(self.words.len()).any(is_phrase) {
            return Some(Fit::Phrase);
        }
        if is_its_line {
            return Some(Fit::Form);
        }
        if self.is_among(&heading) {
            return Some(Fit::Heading);
        }
        let steps = article.steps.iter().flat_map(|step| step.command.iter().chain([&step.text]));
        let rest = [&article.sort, &article.explanation].into_iter().chain(&article.causes).chain(steps);
        let all: Vec<_> = rest.flat_map(|text| words(text)).chain(heading).collect();
        self.is_among(&all).then_some(Fit::Anywhere)
    }

    /// An entry's pattern is for the message alone, which may follow its envelope's `forrtl: severe (24): `.
    fn messages(&self) -> impl Iterator<Item = &str> {
        let starts = self.line.match_indices(": ").take(ENVELOPE_PARTS).map(|(at, _)| at + 2);
        [0].into_iter().chain(starts).map(|start| &self.line[start..])
    }

    /// The numbers among a line's words are its own, and no article has them.
    fn is_among(&self, known: &[String]) -> bool {
        let is_long = self.words.len() > 2 && self.line.contains(char::is_alphabetic);
        let mut needed = self.words.iter().filter(|word| !is_long || word.contains(char::is_alphabetic));
        needed.all(|word| known.iter().any(|own| is_like(own, word)))
    }
}

/// A word may be unfinished, but a number is itself.
fn is_like(own: &str, typed: &str) -> bool {
    if typed.contains(char::is_alphabetic) { own.starts_with(typed) } else { own == typed }
}
