//! Takes one layer of compression off a stream, within the limits on inflation.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::rc::Rc;

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use crate::evidence::{Codec, FileKind, InputError, sniff};
use crate::limits;

const BUFFER_BYTES: usize = 64 << 10;

pub type Stream<'a> = Box<dyn Read + 'a>;

/// Whether `read` bytes of a compressed file may not become `inflated` bytes.
pub fn inflates_too_far(read: u64, inflated: u64) -> bool {
    inflated > read.saturating_mul(limits::INFLATION_RATIO).clamp(1 << 30, limits::INFLATED_BYTES)
}

/// What has been read of one given file, and what all the layers within it have made of that.
#[derive(Clone, Default)]
pub struct Meter {
    read: Rc<Cell<u64>>,
    inflated: Rc<Cell<u64>>,
}

/// A reader whose bytes a [`Meter`] counts.
pub struct Metered<R> {
    inner: R,
    meter: Meter,
    is_inflated: bool,
}

impl Meter {
    pub fn of_file<R>(&self, inner: R) -> Metered<R> {
        Metered { inner, meter: self.clone(), is_inflated: false }
    }

    pub fn of_inflated<R>(&self, inner: R) -> Metered<R> {
        Metered { inner, meter: self.clone(), is_inflated: true }
    }

    pub fn check(&self) -> io::Result<()> {
        if inflates_too_far(self.read.get(), self.inflated.get()) {
            return Err(io::Error::other(InputError::InflatesTooFar));
        }
        Ok(())
    }
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.meter.check()?;
        let length = self.inner.read(buffer)?;
        let count = if self.is_inflated { &self.meter.inflated } else { &self.meter.read };
        count.set(count.get() + length as u64);
        Ok(length)
    }
}

impl<R: Seek> Seek for Metered<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.inner.seek(to)
    }
}

/// A file whose start has been looked at.
pub struct Opened<'a> {
    /// Its first bytes, after any inflating. They are all of it, if they are fewer than `HEAD_BYTES`.
    pub head: Vec<u8>,
    /// What it was compressed with.
    pub codec: Option<Codec>,
    rest: Stream<'a>,
}

impl<'a> Opened<'a> {
    /// It fails only if nothing can be read. Later damage is met again where it is.
    pub fn new(stream: Stream<'a>, meter: &Meter) -> io::Result<Self> {
        let plain = Self::as_it_is(stream)?;
        let FileKind::Compressed(codec) = sniff(&plain.head) else { return Ok(plain) };
        let packed = BufReader::with_capacity(BUFFER_BYTES, plain.into_stream());
        let inflated: Stream<'a> = match codec {
            Codec::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(packed)),
            Codec::Xz => {
                Box::new(lzma_rust2::XzReader::new_mem_limit(packed, true, limits::DICTIONARY_BYTES >> 10))
            }
            Codec::Zstd => Box::new(ZstdFrames::new(packed)),
            Codec::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(packed)),
        };
        Ok(Self { codec: Some(codec), ..Self::as_it_is(Box::new(meter.of_inflated(inflated)))? })
    }

    fn as_it_is(mut rest: Stream<'a>) -> io::Result<Self> {
        let mut head = Vec::with_capacity(limits::HEAD_BYTES);
        match rest.by_ref().take(limits::HEAD_BYTES as u64).read_to_end(&mut head) {
            Err(error) if head.is_empty() => return Err(error),
            Err(error) => rest = Box::new(Broken(Some(error))),
            Ok(_) => {}
        }
        Ok(Self { head, codec: None, rest })
    }

    /// All of it, from its start.
    pub fn into_stream(self) -> Stream<'a> {
        Box::new(Cursor::new(self.head).chain(self.rest))
    }
}

/// The rest of a stream that has failed.
struct Broken(Option<io::Error>);

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(self.0.take().unwrap_or_else(|| io::ErrorKind::InvalidData.into()))
    }
}

/// ruzstd's own reader stops after one frame, and `pzstd` and `cat` make files of many.
struct ZstdFrames<R> {
    packed: R,
    frame: FrameDecoder,
}

impl<R: BufRead> ZstdFrames<R> {
    fn new(packed: R) -> Self {
        let mut frame = FrameDecoder::new();
        frame.set_max_window_size(limits::DICTIONARY_BYTES.into());
        Self { packed, frame }
    }

    fn begin_frame(&mut self) -> io::Result<()> {
        match self.frame.reset(&mut self.packed) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length, ..
            })) => io::copy(&mut self.packed.by_ref().take(length.into()), &mut io::sink()).map(drop),
            begun => begun.map_err(io::Error::other),
        }
    }
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if !self.frame.is_finished() {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.packed, one_block).map_err(io::Error::other)?;
            } else if self
                .frame
                .get_checksum_from_data()
                .is_some_and(|sum| Some(sum) != self.frame.get_calculated_checksum())
            {
                return Err(io::Error::new(io::ErrorKind::InvalidData, "its checksum is wrong"));
            } else if self.packed.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                self.begin_frame()?;
            }
        }
        self.frame.read(buffer)
    }
}
