//! Archives and compressed files. [`walk`] shows a [`Visitor`] each [`Member`] in turn, as a stream.
//!
//! It is asynchronous only so that the page's worker can report progress and be cancelled.

mod inflate;

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::ControlFlow;

pub use inflate::{Meter, Opened, Stream, inflates_too_far};

use super::{Codec, FileKind, InputError, sniff};
use crate::limits;

/// How much is inflated between two pauses.
pub const STEP_BYTES: u64 = 256 << 10;

const ONLY_A_LINK: &str = "the archive holds only a link to it";

/// A file that can be read at any place.
pub trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

/// Long work calls this often.
#[allow(async_fn_in_trait, reason = "no caller sends the future to another thread")]
pub trait Pace {
    /// An error ends the work.
    async fn pause(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Pace for () {}

/// Is shown the files in an archive.
#[allow(async_fn_in_trait, reason = "no caller sends the future to another thread")]
pub trait Visitor: Pace {
    /// Reads as much of the next one as it likes, and says whether to go on.
    async fn visit(&mut self, member: Member<'_>) -> io::Result<ControlFlow<()>>;
}

/// A file in an archive, or the one that a compressed file holds.
pub struct Member<'a> {
    /// Its place in the archive.
    pub ordinal: usize,
    /// `None` for what a compressed file holds, which has that file's name.
    pub(super) path: Option<String>,
    pub(super) size: u64,
    pub(super) modified: Option<u64>,
    pub(super) is_link: bool,
    pub(super) meter: &'a Meter,
    content: io::Result<Stream<'a>>,
}

impl<'a> Member<'a> {
    pub(super) fn open(self) -> io::Result<Opened<'a>> {
        Opened::new(self.content?, self.meter)
    }

    /// Its bytes, inflated if it is a compressed file itself.
    pub fn into_stream(self) -> io::Result<Box<dyn Read + 'a>> {
        Ok(self.open()?.into_stream())
    }
}

/// Whether a file that starts with `head` holds many.
pub fn is_archive(head: &[u8]) -> bool {
    Opened::new(Box::new(head), &Meter::default())
        .is_ok_and(|opened| matches!(sniff(&opened.head), FileKind::Zip | FileKind::Tar))
}

/// Whether a file that starts with `head` can be read only through [`walk`].
pub fn must_be_unpacked(head: &[u8]) -> bool {
    matches!(sniff(head), FileKind::Compressed(codec) if codec != Codec::Gzip) || is_archive(head)
}

/// Visits each file in an archive or a compressed file. An error means that the rest could not be reached.
pub async fn walk(file: &mut dyn Source, visitor: &mut impl Visitor) -> io::Result<()> {
    let meter = Meter::default();
    walk_within(&mut meter.of_file(file), &meter, visitor).await
}

pub(super) async fn walk_within(
    file: &mut dyn Source,
    meter: &Meter,
    visitor: &mut impl Visitor,
) -> io::Result<()> {
    file.rewind()?;
    let opened = Opened::new(Box::new(&mut *file), meter)?;
    let kind = sniff(&opened.head);
    if opened.codec.is_some() && kind == FileKind::Tar {
        let mut stream = Forward { stream: opened.into_stream(), position: 0 };
        walk_tar(&mut stream, true, meter, visitor).await?;
        // The checksum comes after the archive's padding.
        return io::copy(&mut stream.take(limits::TAR_HEADER_BYTES), &mut io::sink()).map(drop);
    }
    if opened.codec.is_some() {
        let content = Ok(opened.into_stream());
        let member =
            Member { ordinal: 0, path: None, size: 0, modified: None, is_link: false, meter, content };
        return visitor.visit(member).await.map(drop);
    }
    drop(opened);
    file.rewind()?;
    match kind {
        FileKind::Tar => walk_tar(file, false, meter, visitor).await,
        _ => walk_zip(file, meter, visitor).await,
    }
}

async fn walk_zip(file: &mut dyn Source, meter: &Meter, visitor: &mut impl Visitor) -> io::Result<()> {
    let allowance = Cell::new(limits::PACKED_NAMES_BYTES);
    let mut archive = zip::ZipArchive::new(Rationed { file, allowance: &allowance }).map_err(|_| {
        io::Error::other(match allowance.get() {
            // The search for a list that is missing uses it up too.
            0 => "the zip archive is cut short, or lists too many files; copy it again, or unpack it",
            _ => "the zip archive is damaged or cut short; copy it again",
        })
    })?;
    allowance.set(u64::MAX);
    if archive.len() > limits::FILES {
        return Err(io::Error::other(InputError::TooManyFiles));
    }
    for ordinal in 0..archive.len() {
        let entry = archive.by_index_data(ordinal)?;
        if entry.is_dir() {
            continue;
        }
        // Windows PowerShell writes its own separator.
        let path = Some(entry.name()?.replace('\\', "/"));
        let (size, modified) = (entry.size(), entry.last_modified().map(seconds_of));
        let is_link = entry.is_symlink();
        let content = if is_link {
            Err(io::Error::other(ONLY_A_LINK))
        } else if entry.encrypted() {
            Err(io::Error::other("it is encrypted"))
        } else {
            archive
                .by_index(ordinal)
                .map(|file| Box::new(meter.of_inflated(file)) as Stream<'_>)
                .map_err(Into::into)
        };
        if visitor.visit(Member { ordinal, path, size, modified, is_link, meter, content }).await?.is_break()
        {
            break;
        }
        meter.check()?;
        visitor.pause().await?;
    }
    Ok(())
}

/// Near enough to the Unix time to tell which of two files is the later.
fn seconds_of(time: zip::DateTime) -> u64 {
    const DAYS_BEFORE: [u64; 13] = [0, 0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
    let days = u64::from(time.year() - 1970) * 1461 / 4
        + DAYS_BEFORE.get(usize::from(time.month())).unwrap_or(&0)
        + u64::from(time.day());
    ((days * 24 + u64::from(time.hour())) * 60 + u64::from(time.minute())) * 60 + u64::from(time.second())
}

async fn walk_tar(
    file: &mut dyn Source,
    is_inflated: bool,
    meter: &Meter,
    visitor: &mut impl Visitor,
) -> io::Result<()> {
    let allowance = Cell::new(limits::TAR_HEADER_BYTES);
    let mut archive = tar::Archive::new(Rationed { file, allowance: &allowance });
    for (ordinal, entry) in archive.entries_with_seek()?.enumerate() {
        let mut entry = entry?;
        if ordinal >= limits::FILES {
            return Err(io::Error::other(InputError::TooManyFiles));
        }
        allowance.set(u64::MAX);
        let kind = entry.header().entry_type();
        let is_link = kind.is_symlink() || kind.is_hard_link();
        if is_link || kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
            let path = Some(String::from_utf8_lossy(&entry.path_bytes()).into_owned());
            let (size, modified) = (entry.size(), entry.header().mtime().ok());
            // A sparse file's holes come from nowhere, as inflated bytes do.
            let content: Stream<'_> = if kind.is_gnu_sparse() {
                Box::new(meter.of_inflated(&mut entry))
            } else {
                Box::new(&mut entry)
            };
            let content = if is_link { Err(io::Error::other(ONLY_A_LINK)) } else { Ok(content) };
            let member = Member { ordinal, path, size, modified, is_link, meter, content };
            if visitor.visit(member).await?.is_break() {
                break;
            }
        }
        // The archive would skip the rest by itself, but without a pause.
        let must_drain = is_inflated && !kind.is_gnu_sparse();
        while must_drain && io::copy(&mut entry.by_ref().take(STEP_BYTES), &mut io::sink())? > 0 {
            visitor.pause().await?;
        }
        visitor.pause().await?;
        allowance.set(limits::TAR_HEADER_BYTES);
    }
    Ok(())
}

/// The tar crate holds a header's long name in memory, and the zip crate its list of files, however long they are.
struct Rationed<'a> {
    file: &'a mut dyn Source,
    allowance: &'a Cell<u64>,
}

impl Read for Rationed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        let left = self.allowance.get().checked_sub(length as u64);
        self.allowance.set(left.unwrap_or(0));
        left.and(Some(length)).ok_or_else(|| io::Error::other("a header of the tar archive is too long"))
    }
}

impl Seek for Rationed<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

/// A stream that seeks forward by reading.
struct Forward<'a> {
    stream: Stream<'a>,
    position: u64,
}

impl Read for Forward<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.stream.read(buffer)?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for Forward<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Current(by @ 0..) = to else { return Err(io::ErrorKind::Unsupported.into()) };
        let by = by.unsigned_abs();
        if io::copy(&mut self.take(by), &mut io::sink())? < by {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(self.position)
    }
}
