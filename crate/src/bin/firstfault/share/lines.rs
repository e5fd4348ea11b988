//! A file's bytes as numbered lines.

use firstfault::InputError;
use firstfault::internal::Decoder;

/// A longer line is handed on in several pieces, under one number.
const PIECE_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct Lines {
    decoder: Decoder,
    held: Held,
}

/// Text that has not been handed on.
#[derive(Default)]
struct Held {
    text: String,
    lines_ended: u64,
}

type Visit<'a> = &'a mut dyn FnMut(u64, &str);

impl Lines {
    pub fn of_file(name: &str) -> Self {
        Self { decoder: Decoder::of_file(name), held: Held::default() }
    }

    pub fn push(&mut self, bytes: &[u8], visit: Visit) -> Result<(), InputError> {
        self.decoder.push(bytes, &mut |piece| {
            piece.append_to(&mut self.held.text);
            self.held.hand_on(visit);
        })
    }

    pub fn finish(self, visit: Visit) -> Result<(), InputError> {
        let Self { decoder, mut held } = self;
        decoder.finish(&mut |piece| {
            piece.append_to(&mut held.text);
            held.hand_on(visit);
        })?;
        if !held.text.is_empty() {
            visit(held.lines_ended + 1, &held.text);
        }
        Ok(())
    }
}

impl Held {
    fn hand_on(&mut self, visit: Visit) {
        let mut rest = self.text.as_str();
        loop {
            let window = &rest[..rest.floor_char_boundary(PIECE_BYTES)];
            if let Some(end) = window.find('\n') {
                self.lines_ended += 1;
                visit(self.lines_ended, &rest[..end]);
                rest = &rest[end + 1..];
            } else if window.len() < rest.len() {
                // Between words, so that no name or key is torn.
                let end = window.rfind(['\r', ' ', ',']).filter(|&end| end > 0).unwrap_or(window.len());
                visit(self.lines_ended + 1, &rest[..end]);
                rest = &rest[end..];
            } else {
                break;
            }
        }
        self.text.drain(..self.text.len() - rest.len());
    }
}
