//! What can be worked out about a stretch of text without knowing which reports are open, and so on another thread.

use std::ops::Range;
use std::sync::Arc;

use memchr::{memchr, memrchr};

use crate::read::origin::{Labels, Line, Margin, Mark, Splitter};
use crate::read::scan::{Search, Triggers};
use crate::report::{Pid, Rank};
use crate::text::bytes::{are_same, find};
use crate::text::rough_hash;

/// How many of a stretch's texts can be found again, so as to be kept only once.
const KNOWN_TEXTS: usize = 1024;

/// About the whole lines of one stretch. Its offsets count from the stretch's start. It is kept small, since to read
/// what another core has written can cost as much as to work it out.
#[derive(Default)]
pub struct Forecast {
    /// The first lines, as far as none has a trigger.
    quiet: Range<usize>,
    /// What the rest split into.
    parts: Vec<Part>,
    texts: Vec<KeptText>,
    /// What `texts` and the parts' hosts are made of.
    words: String,
    triggered: Vec<usize>,
}

/// A [`Line`] that borrows nothing.
struct Part {
    /// The raw line that it is from.
    raw: Offsets,
    /// An index into `texts`.
    text: u32,
    rank: Option<Rank>,
    number: Option<Rank>,
    pid: Option<Pid>,
    /// Empty if there is none.
    host: Offsets,
    padded: bool,
    mark: Mark,
    glued: bool,
}

struct KeptText {
    words: Offsets,
    triggered: Offsets,
}

/// A range within something that is no longer than a stretch.
#[derive(Clone, Copy, Default)]
struct Offsets {
    start: u32,
    end: u32,
}

impl Offsets {
    fn of(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    #[inline]
    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub struct Forecaster {
    splitter: Splitter,
    search: Search,
    trigger_ids: Vec<usize>,
    /// By a text's hash, where in the forecast it may be already.
    known: Box<[u32; KNOWN_TEXTS]>,
}

impl Forecast {
    pub fn clear(&mut self) {
        self.quiet = 0..0;
        self.parts.clear();
        self.texts.clear();
        self.words.clear();
        self.triggered.clear();
    }

    fn keep(&mut self, words: &str) -> Offsets {
        self.words.push_str(words);
        Offsets::of(self.words.len() - words.len()..self.words.len())
    }

    fn is_text(&self, index: u32, text: &str) -> bool {
        let is_same =
            |known: &KeptText| are_same(&self.words.as_bytes()[known.words.range()], text.as_bytes());
        self.texts.get(index as usize).is_some_and(is_same)
    }

    fn add_text(&mut self, text: &str, triggered: &[usize]) -> u32 {
        let (words, first) = (self.keep(text), self.triggered.len());
        self.triggered.extend_from_slice(triggered);
        self.texts.push(KeptText { words, triggered: Offsets::of(first..self.triggered.len()) });
        self.texts.len() as u32 - 1
    }

    fn add_part(&mut self, raw: Range<usize>, line: &Line<'_>, text: u32) {
        let Labels { rank, number, padded, pid, host, mark } = line.labels;
        let (raw, host) = (Offsets::of(raw), host.map(|host| self.keep(host)).unwrap_or_default());
        self.parts.push(Part { raw, text, rank, number, pid, host, padded, mark, glued: line.glued });
    }

    #[inline]
    fn line(&self, part: &Part, line_number: u64) -> SplitLine<'_> {
        let Part { rank, number, pid, padded, mark, glued, .. } = *part;
        let host = Some(&self.words[part.host.range()]).filter(|host| !host.is_empty());
        let (text, labels) =
            (&self.texts[part.text as usize], Labels { rank, number, padded, pid, host, mark });
        let line = Line { text: &self.words[text.words.range()], labels, number: line_number, glued };
        SplitLine { line, triggered: &self.triggered[text.triggered.range()] }
    }
}

impl Forecaster {
    pub fn new(margin: Margin, triggers: Arc<Triggers>) -> Self {
        let (splitter, search) = (Splitter::behind(margin), Search::new(triggers));
        Self { splitter, search, trigger_ids: Vec::new(), known: Box::new([0; KNOWN_TEXTS]) }
    }

    /// Fills in an empty `forecast` of `text`.
    pub fn forecast(&mut self, text: &str, forecast: &mut Forecast) {
        let bytes = text.as_bytes();
        let Some((first, last)) = memchr(b'\n', bytes).zip(memrchr(b'\n', bytes)) else { return };
        let Self { splitter, search, trigger_ids, known } = self;
        forecast.quiet = first + 1..first + 1 + search.quiet_length(&text[first + 1..=last]);
        let mut start = forecast.quiet.end;
        while let Some(end) = find(bytes, start, b'\n') {
            splitter.split(0, &text[start..end], |line| {
                let index = &mut known[rough_hash(line.text) as usize % KNOWN_TEXTS];
                if !forecast.is_text(*index, line.text) {
                    search.put_ids(line.text, trigger_ids);
                    *index = forecast.add_text(line.text, trigger_ids);
                }
                forecast.add_part(start..end, line, *index);
            });
            start = end + 1;
        }
        search.adapt_to(bytes);
    }
}

/// The part of a forecast that the scan has not got to.
#[derive(Default)]
pub struct Upcoming<'a> {
    forecast: Option<&'a Forecast>,
    /// Where the stretch starts in the file's text.
    offset: u64,
    next_part: usize,
}

/// A line, and the openers that have a trigger in it.
pub struct SplitLine<'a> {
    pub line: Line<'a>,
    pub triggered: &'a [usize],
}

impl<'a> Upcoming<'a> {
    pub fn of(forecast: Option<&'a Forecast>, offset: u64) -> Self {
        Self { forecast, offset, next_part: 0 }
    }

    /// Whole lines of the file's text that hold no trigger.
    pub fn quiet(&self) -> Range<u64> {
        let quiet = self.forecast.map_or(0..0, |forecast| forecast.quiet.clone());
        self.offset + quiet.start as u64..self.offset + quiet.end as u64
    }

    /// Hands on what the `raw` line at `offset` splits into. Gives `false` if the forecast has no word of it.
    #[inline]
    pub fn split(
        &mut self,
        offset: u64,
        raw: &str,
        number: u64,
        mut each: impl FnMut(&SplitLine<'_>),
    ) -> bool {
        let (Some(forecast), Some(start)) = (self.forecast, offset.checked_sub(self.offset)) else {
            return false;
        };
        let (wanted, mut is_foreseen) = (start as usize..start as usize + raw.len(), false);
        while let Some(part) =
            forecast.parts.get(self.next_part).filter(|part| part.raw.range().start <= wanted.start)
        {
            self.next_part += 1;
            // The scan passes over some lines, and cuts an overlong one into pieces.
            if part.raw.range() == wanted {
                each(&forecast.line(part, number));
                is_foreseen = true;
            }
        }
        is_foreseen
    }
}
