//! Bytes to text: inflates gzip, digests a dump, refuses what is not text, and decodes the rest.

use std::io::Write;

use flate2::write::MultiGzDecoder;

use super::dump;
use crate::evidence::{
    Codec, DumpForm, FileKind, InputError, SNIFF_BYTES, Unprintable, inflates_too_far, sniff,
};

/// Text is handed on in pieces of about this size, which stay in the processor's cache.
const PIECE_BYTES: usize = 64 << 10;
/// Deflate expands at most about 1000 times, so this bounds what one step inflates.
const GZIP_STEP_BYTES: usize = 4 << 10;

/// Turns the chunks of one file into text. The text is the same for any chunking.
pub struct Decoder {
    /// The first bytes, held until there are enough to recognise the file; then `None`.
    head: Option<Vec<u8>>,
    gzip: Option<Inflater>,
    dump: Option<dump::Held>,
    /// The file's, which alone says whose a dump is.
    name: String,
    /// Whether the bytes come out of another decoder.
    is_inflated: bool,
    encoding: encoding_rs::Decoder,
    unprintable: Unprintable,
}

/// The next piece of a file's text, not yet decoded, so that it can be written where it is needed.
pub struct Piece<'a> {
    decoder: &'a mut Decoder,
    bytes: &'a [u8],
    is_last: bool,
}

impl Piece<'_> {
    /// Its text, if it is all that stands for a dump.
    pub(crate) fn digest(&self) -> Option<String> {
        self.decoder.dump.as_ref().map(|_| String::from_utf8_lossy(self.bytes).into_owned())
    }

    /// Decodes it onto the end of `text`.
    pub fn append_to(self, text: &mut String) {
        let (Self { decoder, bytes, is_last }, start) = (self, text.len());
        text.reserve(decoder.encoding.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
        let _ = decoder.encoding.decode_to_string(bytes, text, is_last);
        decoder.unprintable.see(&text[start..]);
    }
}

type Sink<'a> = dyn FnMut(Piece<'_>) + 'a;

struct Inflater {
    stream: MultiGzDecoder<Vec<u8>>,
    inner: Box<Decoder>,
    read: u64,
    inflated: u64,
    damaged: bool,
}

impl Default for Decoder {
    fn default() -> Self {
        let encoding = encoding_rs::UTF_8.new_decoder();
        Self {
            head: Some(Vec::new()),
            gzip: None,
            dump: None,
            name: String::new(),
            is_inflated: false,
            encoding,
            unprintable: Unprintable::default(),
        }
    }
}

impl Decoder {
    /// For the file of this name.
    pub fn of_file(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// For reading again a file that is not compressed and was accepted, from any even offset. `head` is its
    /// first bytes, which tell its encoding.
    pub fn resuming(head: &[u8]) -> Self {
        let encoding = encoding_rs::Encoding::for_bom(head).map_or(encoding_rs::UTF_8, |(found, _)| found);
        let encoding = encoding.new_decoder_with_bom_removal();
        Self { head: None, encoding, unprintable: Unprintable::NONE, ..Self::default() }
    }

    /// Decodes the next chunk and hands the text to `sink`, in pieces that need not end at line ends.
    pub fn push(&mut self, mut bytes: &[u8], sink: &mut Sink<'_>) -> Result<(), InputError> {
        if let Some(head) = &mut self.head {
            let (start, rest) = bytes.split_at(bytes.len().min(SNIFF_BYTES - head.len()));
            head.extend(start);
            if head.len() < SNIFF_BYTES {
                return Ok(());
            }
            self.recognise(sink)?;
            bytes = rest;
        }
        if let Some(dump) = &mut self.dump {
            return dump.push(bytes);
        }
        match &mut self.gzip {
            Some(gzip) => gzip.push(bytes, sink),
            None => bytes.chunks(PIECE_BYTES).try_for_each(|piece| self.decode(piece, false, sink)),
        }
    }

    /// Ends the file. Gives `false` if it was gzip data that broke off, so that the text is only its start.
    pub fn finish(mut self, sink: &mut Sink<'_>) -> Result<bool, InputError> {
        self.recognise(sink)?;
        if let Some(dump) = &self.dump {
            let digest = dump.digest(&self.name)?;
            return self.decode(digest.as_bytes(), true, sink).map(|()| true);
        }
        match self.gzip.take() {
            Some(gzip) => gzip.finish(sink),
            None => self.decode(&[], true, sink).map(|()| true),
        }
    }

    fn recognise(&mut self, sink: &mut Sink<'_>) -> Result<(), InputError> {
        let Some(head) = self.head.take() else { return Ok(()) };
        match sniff(&head) {
            // Each further layer would multiply the inflation.
            FileKind::Compressed(Codec::Gzip) if self.is_inflated => {
                return Err(InputError::NotText {
                    kind: "gzip data within gzip data",
                    advice: "unpack it first",
                });
            }
            FileKind::Compressed(Codec::Gzip) => self.gzip = Some(Inflater::new(&self.name)),
            FileKind::Text => self.dump = DumpForm::of(&head).map(dump::Held::new),
            kind => kind.refusal().map_or(Ok(()), Err)?,
        }
        self.push(&head, sink)
    }

    fn decode(&mut self, bytes: &[u8], is_last: bool, sink: &mut Sink<'_>) -> Result<(), InputError> {
        sink(Piece { decoder: self, bytes, is_last });
        if self.unprintable.are_too_many(is_last) {
            return Err(InputError::NotText {
                kind: "binary data",
                advice: "give the job's text output instead",
            });
        }
        Ok(())
    }
}

impl Inflater {
    fn new(name: &str) -> Self {
        Self {
            stream: MultiGzDecoder::new(Vec::new()),
            inner: Box::new(Decoder { is_inflated: true, ..Decoder::of_file(name) }),
            read: 0,
            inflated: 0,
            damaged: false,
        }
    }

    fn push(&mut self, bytes: &[u8], sink: &mut Sink<'_>) -> Result<(), InputError> {
        for step in bytes.chunks(GZIP_STEP_BYTES) {
            if self.damaged {
                break;
            }
            self.damaged = self.stream.write_all(step).is_err();
            self.read += step.len() as u64;
            self.hand_on(sink)?;
        }
        Ok(())
    }

    fn hand_on(&mut self, sink: &mut Sink<'_>) -> Result<(), InputError> {
        let inflated = self.stream.get_mut();
        self.inflated += inflated.len() as u64;
        if inflates_too_far(self.read, self.inflated) {
            return Err(InputError::InflatesTooFar);
        }
        self.inner.push(inflated, sink)?;
        inflated.clear();
        Ok(())
    }

    fn finish(mut self, sink: &mut Sink<'_>) -> Result<bool, InputError> {
        let whole = self.stream.try_finish().is_ok() && !self.damaged;
        self.hand_on(sink)?;
        if !whole && self.inflated == 0 {
            return Err(InputError::DamagedGzip);
        }
        Ok(self.inner.finish(sink)? && whole)
    }
}
