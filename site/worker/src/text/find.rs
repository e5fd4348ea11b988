//! Search, and one process's lines alone.

use std::ops::ControlFlow;

use firstfault::internal::{display_text, printed_by};
use firstfault_protocol::{Failure, Find, Found, LineRange, MOST_RANGES, Process, Query};
use memchr::memmem::Finder;

use super::text_of;
use crate::Serve;
use crate::task::Task;

struct Matcher {
    needle: Finder<'static>,
    process: Option<Process>,
    lowered: String,
}

impl Matcher {
    fn new(query: &Query) -> Self {
        let needle = Finder::new(&query.text.to_ascii_lowercase()).into_owned();
        Self { needle, process: query.process, lowered: String::new() }
    }

    fn matches(&mut self, raw: &str) -> bool {
        (self.needle.needle().is_empty() || self.has_text(raw))
            && self.process.is_none_or(|process| {
                let (rank, pid) = printed_by(raw);
                process.printed(rank, pid)
            })
    }

    fn has_text(&mut self, raw: &str) -> bool {
        self.lowered.clear();
        // Search sees what the viewer shows: no colour codes, and no no-break spaces, which start with 0xc2.
        match memchr::memchr2(0x1b, 0xc2, raw.as_bytes()) {
            Some(_) => self.lowered.push_str(&display_text(raw)),
            None => self.lowered.push_str(raw),
        }
        self.lowered.make_ascii_lowercase();
        self.needle.find(self.lowered.as_bytes()).is_some()
    }
}

impl Serve for Find {
    async fn serve(self, task: &Task) -> Result<Found, Failure> {
        let mut matcher = Matcher::new(&self.query);
        let mut found = Found::default();
        let mut visit = |line, raw: &str| {
            if matcher.matches(raw) {
                if found.lines.len() == MOST_RANGES {
                    found.cut_short = true;
                    return ControlFlow::Break(());
                }
                LineRange::append(&mut found.lines, line);
            }
            ControlFlow::Continue(())
        };
        text_of(self.file)?.scan(LineRange { first: 1, last: u64::MAX }, task, &mut visit).await?;
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ignores_case_and_colour() {
        let mut matcher = Matcher::new(&Query { text: "Error: Heap".into(), process: None });
        assert!(matcher.matches("==1==\x1b[31mERROR:\x1b[0m heap-use-after-free"));
        assert!(!matcher.matches("error: stack"));
    }
}
