//! The one table of magic numbers.

use super::InputError;

/// How many leading bytes [`sniff`] wants, unless the file is shorter.
pub const SNIFF_BYTES: usize = 512;

/// Where Docker, journald and Google Cloud put a line of output, in the JSON that they save it in.
pub const JSON_LOG_KEYS: &[&str] = &["log", "MESSAGE", "textPayload"];

/// What a file is, by its first bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Anything not listed below.
    Text,
    /// One file, which may be an archive.
    Compressed(Codec),
    /// Many files, each of which can be read by itself.
    Zip,
    /// Many files, one after another.
    Tar,
    /// Not a log: it supplies symbols for the logs beside it.
    Elf,
    /// A type that is not read.
    Refused(InputError),
}

/// What a file is compressed with.
#[allow(missing_docs, reason = "the names say it")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    Gzip,
    Xz,
    Zstd,
    Bzip2,
}

const OPENED: [(usize, &[u8], FileKind); 9] = [
    (0, b"\x1f\x8b", FileKind::Compressed(Codec::Gzip)),
    (0, b"\xfd7zXZ\0", FileKind::Compressed(Codec::Xz)),
    (0, b"\x28\xb5\x2f\xfd", FileKind::Compressed(Codec::Zstd)),
    // pzstd starts with a frame that is to be skipped.
    (0, b"\x50\x2a\x4d\x18", FileKind::Compressed(Codec::Zstd)),
    (4, b"1AY&SY", FileKind::Compressed(Codec::Bzip2)),
    (0, b"PK\x03\x04", FileKind::Zip),
    (257, b"ustar\0", FileKind::Tar),
    (257, b"ustar  \0", FileKind::Tar),
    (0, b"\x7fELF", FileKind::Elf),
];

const REFUSED: &[(usize, &[u8], &str, &str)] = &[
    (0, b"\x04\x22\x4d\x18", "lz4-compressed", "unpack it with `lz4 -d`"),
    (0, b"7z\xbc\xaf\x27\x1c", "a 7-Zip archive", "unpack it first"),
    (0, b"Rar!\x1a\x07", "a RAR archive", "unpack it first"),
    (0, b"%PDF-", "a PDF document", "copy the log's text out of it"),
    (0, b"{\\rtf", "an RTF document", "save it as plain text"),
    (0, b"\xd0\xcf\x11\xe0", "an office document", "save the log as plain text"),
    (0, b"\x89PNG", "a PNG image", "copy the text from the terminal instead"),
    (0, b"\xff\xd8\xff", "a JPEG image", "copy the text from the terminal instead"),
    (0, b"GIF89a", "a GIF image", "copy the text from the terminal instead"),
    (0, b"\x89HDF", "an HDF5 file", "give the job's text output instead"),
    (0, b"\xff\xfe\0\0", "UTF-32 text", "convert it with `iconv -f UTF-32 -t UTF-8`"),
    (0, b"\xcf\xfa\xed\xfe", "a Mach-O binary", "only ELF binaries supply symbols"),
    (0, b"MZ\x90\0", "a Windows binary", "only ELF binaries supply symbols"),
];

/// Recognises a file by its first [`SNIFF_BYTES`] bytes.
pub fn sniff(head: &[u8]) -> FileKind {
    let has = |offset: usize, magic: &[u8]| head.get(offset..).is_some_and(|rest| rest.starts_with(magic));
    if let Some((.., kind)) = OPENED.iter().find(|(offset, magic, _)| has(*offset, magic)) {
        return kind.clone();
    }
    match REFUSED.iter().find(|(offset, magic, ..)| has(*offset, magic)) {
        Some(&(_, _, kind, advice)) => FileKind::Refused(InputError::NotText { kind, advice }),
        None => FileKind::Text,
    }
}

impl FileKind {
    /// Why a file of this kind cannot be fed to an [`Analyser`](crate::Analyser) as it is.
    pub fn refusal(self) -> Option<InputError> {
        let (kind, advice) = match self {
            Self::Text | Self::Compressed(Codec::Gzip) => return None,
            Self::Refused(error) => return Some(error),
            Self::Compressed(Codec::Xz) => ("xz-compressed", "unpack it with `xz -d`"),
            Self::Compressed(Codec::Zstd) => ("zstd-compressed", "unpack it with `zstd -d`"),
            Self::Compressed(Codec::Bzip2) => ("bzip2-compressed", "unpack it with `bzip2 -d`"),
            Self::Zip => ("a zip archive or an office document", "unpack it, or save the log as plain text"),
            Self::Tar => ("a tar archive", "unpack it with `tar -xf`"),
            Self::Elf => {
                ("an ELF binary", "give it together with a log, or if it is a core, as a file by itself")
            }
        };
        Some(InputError::NotText { kind, advice })
    }
}

/// Counts the characters at the start of a file that no text has.
#[derive(Default)]
pub struct Unprintable {
    sampled: usize,
    found: usize,
}

impl Unprintable {
    const SAMPLE_CHARS: usize = 4096;
    /// For a file that has been judged already.
    pub const NONE: Self = Self { sampled: Self::SAMPLE_CHARS, found: 0 };

    pub fn see(&mut self, text: &str) {
        for c in text.chars().take(Self::SAMPLE_CHARS - self.sampled) {
            self.sampled += 1;
            // NUL is not counted: a crashed node leaves runs of it in real logs.
            self.found += usize::from(
                c.is_control() && !matches!(c, '\0' | '\t' | '\n' | '\r' | '\x08' | '\x0c' | '\x1b'),
            );
        }
    }

    /// Whether the file is binary data. Until the sample is full, only a file that `has_ended` can be.
    pub fn are_too_many(&self, has_ended: bool) -> bool {
        (has_ended || self.sampled == Self::SAMPLE_CHARS) && self.found > 2 + self.sampled / 32
    }
}
