//! What can be worked out about a stretch of text without knowing which reports are open, and so on another thread.

use std::ops::Range;
use std::sync::Arc;

use memchr::{memchr, memchr_iter, memrchr};

use crate::read::origin::{Labels, Line, Margin, Splitter};
use crate::read::scan::{Search, Triggers};
use crate::text::Memo;

/// About the whole lines of one stretch. Its offsets count from the stretch's start.
#[derive(Default)]
pub struct Forecast {
    /// The first lines, as far as none has a trigger.
    quiet: Range<usize>,
    /// What the rest split into.
    parts: Vec<Part>,
    /// The parts' texts and hosts.
    words: String,
    triggered: Vec<usize>,
}

/// A [`Line`] that borrows nothing.
struct Part {
    /// The raw line that it is from.
    raw: Range<usize>,
    text: Range<usize>,
    labels: Labels<'static>,
    host: Option<Range<usize>>,
    glued: bool,
    triggered: Range<usize>,
}

pub struct Forecaster {
    splitter: Splitter,
    search: Search,
    trigger_ids: Memo<Vec<usize>>,
}

impl Forecast {
    pub fn clear(&mut self) {
        self.quiet = 0..0;
        self.parts.clear();
        self.words.clear();
        self.triggered.clear();
    }

    fn add(&mut self, raw: Range<usize>, line: &Line<'_>, triggered: &[usize]) {
        let mut keep = |text: &str| {
            self.words.push_str(text);
            self.words.len() - text.len()..self.words.len()
        };
        let (text, host) = (keep(line.text), line.labels.host.map(&mut keep));
        let first = self.triggered.len();
        self.triggered.extend_from_slice(triggered);
        let (labels, triggered) = (line.labels.without_host(), first..self.triggered.len());
        self.parts.push(Part { raw, text, labels, host, glued: line.glued, triggered });
    }
}

impl Forecaster {
    pub fn new(margin: Margin, triggers: Arc<Triggers>) -> Self {
        Self {
            splitter: Splitter::behind(margin),
            search: Search::new(triggers),
            trigger_ids: Memo::default(),
        }
    }

    /// Fills in an empty `forecast` of `text`.
    pub fn forecast(&mut self, text: &str, forecast: &mut Forecast) {
        let bytes = text.as_bytes();
        let Some((first, last)) = memchr(b'\n', bytes).zip(memrchr(b'\n', bytes)) else { return };
        let (whole, Self { splitter, search, trigger_ids }) = (first + 1..last + 1, self);
        let busy = whole.start + search.quiet_length(&text[whole.clone()]);
        forecast.quiet = whole.start..busy;
        let mut start = busy;
        for end in memchr_iter(b'\n', &bytes[busy..]).map(|at| busy + at) {
            splitter.split(0, &text[start..end], |line| {
                forecast.add(
                    start..end,
                    line,
                    trigger_ids.of(line.text, |ids| search.put_ids(line.text, ids)),
                );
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
    pub line: &'a Line<'a>,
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
        mut each: impl FnMut(SplitLine<'_>),
    ) -> bool {
        let (Some(forecast), Some(start)) = (self.forecast, offset.checked_sub(self.offset)) else {
            return false;
        };
        let (wanted, mut is_foreseen) = (start as usize..start as usize + raw.len(), false);
        while let Some(part) =
            forecast.parts.get(self.next_part).filter(|part| part.raw.start <= wanted.start)
        {
            self.next_part += 1;
            // The scan passes over some lines, and cuts an overlong one into pieces.
            if part.raw == wanted {
                let labels =
                    Labels { host: part.host.clone().map(|host| &forecast.words[host]), ..part.labels };
                let line =
                    &Line { text: &forecast.words[part.text.clone()], labels, number, glued: part.glued };
                each(SplitLine { line, triggered: &forecast.triggered[part.triggered.clone()] });
                is_foreseen = true;
            }
        }
        is_foreseen
    }
}
