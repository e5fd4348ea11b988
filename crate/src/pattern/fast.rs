//! The engines for a busy pattern: a lazy DFA says whether it matches, and a backtracker where its groups are.
//!
//! They are the two that `regex` would pick for a line, without the others, which the page has no room for.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use regex_automata::hybrid::dfa::{self, DFA};
use regex_automata::nfa::thompson::backtrack::{self, BoundedBacktracker};
use regex_automata::nfa::thompson::{self, NFA};
use regex_automata::util::captures::Captures;
use regex_automata::util::pool::Pool;
use regex_automata::util::syntax;
use regex_automata::{Input, MatchError};

use super::engine::Spans;

/// Searching this much with the small engine takes about as long as compiling for these.
pub const BUSY_BYTES: usize = 4 << 10;
/// The states that one pattern's DFA keeps, on each thread.
const DFA_BYTES: usize = 256 << 10;

#[derive(Debug, Default)]
pub struct Fast {
    searched: AtomicUsize,
    engines: OnceLock<Option<Engines>>,
}

#[derive(Debug)]
pub struct Engines {
    dfa: DFA,
    backtracker: BoundedBacktracker,
    scratch: Pool<Option<Scratch>>,
}

#[derive(Debug)]
struct Scratch {
    dfa: dfa::Cache,
    backtracker: backtrack::Cache,
    groups: Captures,
}

impl Fast {
    /// They agree with the small engine only on ASCII, since they are built without Unicode's tables.
    pub fn worth_using(&self, source: &str, text: &str) -> Option<&Engines> {
        let is_busy = || self.searched.fetch_add(text.len(), Ordering::Relaxed) + text.len() > BUSY_BYTES;
        if !text.is_ascii() || (self.engines.get().is_none() && !is_busy()) {
            return None;
        }
        self.engines.get_or_init(|| Engines::new(source)).as_ref()
    }
}

impl Engines {
    fn new(source: &str) -> Option<Self> {
        let nfa = NFA::compiler()
            .syntax(syntax::Config::new().unicode(false).utf8(false))
            .configure(thompson::Config::new().utf8(false))
            .build(source)
            .ok()?;
        let dfa = DFA::builder()
            .configure(DFA::config().cache_capacity(DFA_BYTES))
            .build_from_nfa(nfa.clone())
            .ok()?;
        Some(Self {
            dfa,
            backtracker: BoundedBacktracker::new_from_nfa(nfa).ok()?,
            scratch: Pool::new(|| None),
        })
    }

    /// The first match from `start` on. It fails if the match ends too far on for the backtracker.
    pub fn search(&self, text: &str, start: usize) -> Result<Option<Spans>, MatchError> {
        let mut scratch = self.scratch.get();
        let Scratch { dfa, backtracker, groups } = scratch.get_or_insert_with(|| Scratch {
            dfa: self.dfa.create_cache(),
            backtracker: self.backtracker.create_cache(),
            groups: self.backtracker.create_captures(),
        });
        let rest = Input::new(text).range(start..);
        let Some(end) = self.dfa.try_search_fwd(dfa, &rest)? else { return Ok(None) };
        self.backtracker.try_search(backtracker, &rest.range(start..end.offset()), groups)?;
        Ok(Some(groups.iter().map(|group| Some(group?.range())).collect()))
    }
}
