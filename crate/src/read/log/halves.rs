//! A log's reader in two halves, for two threads. [`Ahead`] makes each [`Stretch`] of text, and [`Behind`] reads it.

use super::forecast::{Forecast, Forecaster};
use super::lines::Lines;
use super::unpack;
use crate::evidence::InputError;
use crate::read::{Closed, Container, Decoder};

/// Some of a log's text, cut anywhere. Its buffers can be used again.
#[derive(Default)]
pub struct Stretch {
    text: String,
    forecast: Forecast,
}

/// Decodes, and with time to spare does some of the other half's work.
pub struct Ahead<'a> {
    decoder: &'a mut Decoder,
    container: &'a mut Option<Container>,
    forecaster: Forecaster,
    stretch: Stretch,
}

/// Reads the reports.
pub struct Behind<'a> {
    lines: &'a mut Lines,
    out: &'a mut (dyn Closed + Send),
}

/// Spares [`Behind`] some work on a stretch. It changes only the speed.
pub type Prepare<'a> = &'a mut dyn FnMut(&mut Stretch);

impl<'a> Ahead<'a> {
    pub(super) fn new(
        decoder: &'a mut Decoder,
        container: &'a mut Option<Container>,
        forecaster: Forecaster,
    ) -> Self {
        Self { decoder, container, forecaster, stretch: Stretch::default() }
    }

    /// Decodes the next chunk. Each stretch that gets to `length` bytes goes to `exchange`, which gives back a
    /// new one, or one that has been read.
    pub fn feed(
        &mut self,
        bytes: &[u8],
        length: usize,
        mut exchange: impl FnMut(Stretch, Prepare<'_>) -> Stretch,
    ) -> Result<(), InputError> {
        let Self { decoder, container, forecaster, stretch } = self;
        decoder.push(bytes, &mut |piece| {
            unpack(container, |text| piece.append_to(text), &mut stretch.text);
            if stretch.text.len() >= length {
                let mut prepare = |full: &mut Stretch| forecaster.forecast(&full.text, &mut full.forecast);
                *stretch = exchange(std::mem::take(stretch), &mut prepare);
            }
        })
    }

    /// The last stretch.
    pub fn finish(self) -> Stretch {
        self.stretch
    }
}

impl<'a> Behind<'a> {
    pub(super) fn new(lines: &'a mut Lines, out: &'a mut (dyn Closed + Send)) -> Self {
        Self { lines, out }
    }

    /// Reads the next stretch, and leaves it empty.
    pub fn read(&mut self, Stretch { text, forecast }: &mut Stretch) {
        self.lines.read(|buffer| copy(text, buffer), Some(forecast), self.out);
        text.clear();
        forecast.clear();
    }
}

/// In small pieces, since glibc gives a long copy to `rep movsb`, which is slow on some of AMD's processors.
fn copy(mut text: &str, into: &mut String) {
    const PIECE_BYTES: usize = 2 << 10;
    into.reserve(text.len());
    while !text.is_empty() {
        let (piece, rest) = text.split_at(text.floor_char_boundary(PIECE_BYTES));
        into.push_str(piece);
        text = rest;
    }
}
