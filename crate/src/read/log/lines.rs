//! Takes a log's text through the scan, the splitter and the router.

use std::sync::Arc;

use super::forecast::{Forecast, Forecaster, SplitLine, Upcoming};
use crate::evidence::Record;
use crate::limits;
use crate::read::origin::{Margin, Splitter};
use crate::read::progress::Follower;
use crate::read::router::{Printed, Router};
use crate::read::scan::{Before, Consumer, Scanner, Search};
use crate::read::{Closed, Recogniser};

pub struct Lines {
    pub scanner: Scanner,
    splitter: Splitter,
    pub router: Router,
    pub follower: Option<Follower>,
    /// The first text, as much as a job may keep.
    pub start: String,
    pub text_bytes: usize,
    pub has_text: bool,
}

/// What the scanner hands lines to.
struct Route<'a> {
    splitter: &'a mut Splitter,
    router: &'a mut Router,
    follower: &'a mut Option<Follower>,
    upcoming: Upcoming<'a>,
    out: &'a mut dyn Closed,
}

impl Lines {
    pub fn new(recogniser: Arc<Recogniser>, reads_every_line: bool) -> Self {
        let (splitter, follower, start, text_bytes, has_text) = Default::default();
        let scanner = Scanner::new(recogniser.triggers());
        let router = Router::new(recogniser, reads_every_line);
        Self { scanner, splitter, router, follower, start, text_bytes, has_text }
    }

    /// Takes what the file's head has shown.
    pub fn begin(&mut self, margin: Margin, record: Option<Record>, follower: Option<Follower>) {
        self.splitter = Splitter::behind(margin.clone());
        self.scanner.margin = margin;
        self.router.rows.record = record;
        self.follower = follower;
    }

    pub fn forecaster(&self) -> Forecaster {
        Forecaster::new(self.scanner.margin.clone(), self.router.recogniser.triggers())
    }

    /// Reads the text that `write` appends. A `forecast` of it changes only the speed.
    pub fn read(
        &mut self,
        write: impl FnOnce(&mut String),
        forecast: Option<&Forecast>,
        out: &mut dyn Closed,
    ) {
        let offset = self.scanner.text_appended();
        let text = self.scanner.append(write);
        // A job cuts it at a line's end, and must be able to tell that there was more.
        let room = (limits::COMPARED_BYTES + 1).saturating_sub(self.start.len());
        self.start.push_str(&text[..text.ceil_char_boundary(room)]);
        self.text_bytes = self.text_bytes.saturating_add(text.len());
        self.has_text = self.has_text || text.chars().any(|c| !c.is_whitespace() && !c.is_control());
        self.scan(Upcoming::of(forecast, offset), out);
    }

    /// Ends a last line that lacks its LF.
    pub fn ended(mut self, out: &mut dyn Closed) -> Self {
        self.scanner.end_line();
        self.scan(Upcoming::default(), out);
        self
    }

    #[inline]
    fn scan<'a>(&'a mut self, upcoming: Upcoming<'a>, out: &'a mut dyn Closed) {
        let Self { scanner, splitter, router, follower, .. } = self;
        scanner.scan(upcoming.quiet(), &mut Route { splitter, router, follower, upcoming, out });
    }
}

impl Consumer for Route<'_> {
    #[inline]
    fn wants_every_line(&self) -> bool {
        self.router.wants_every_line()
    }

    #[inline]
    fn line(&mut self, number: u64, raw: &str, before: &Before<'_>, search: &mut Search) {
        let Self { splitter, router, upcoming, out, .. } = self;
        let is_foreseen = upcoming.split(before.offset(), raw, number, |SplitLine { line, triggered }| {
            router.route(&Printed { line, raw, before, triggered: Some(triggered) }, search, *out);
        });
        if !is_foreseen {
            splitter.split(number, raw, |line| {
                router.route(&Printed { line, raw, before, triggered: None }, search, *out);
            });
        }
    }

    fn milestone(&mut self, before: Before<'_>) {
        if let Some(follower) = self.follower {
            follower.read(before, false);
        }
    }
}
