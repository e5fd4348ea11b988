//! Reads a fuzzer's bytes as several named files.

/// Stands before each file's name, which ends its line.
const HEADING: &[u8] = b"\n==> ";
const MOST_FILES: usize = 12;

pub struct File<'a> {
    pub name: String,
    pub bytes: &'a [u8],
}

/// The first line is the first file's name.
pub fn files(mut rest: &[u8]) -> Vec<File<'_>> {
    let mut files = Vec::new();
    while !rest.is_empty() && files.len() < MOST_FILES {
        let (file, after) = split_at(rest, HEADING);
        let (name, bytes) = split_at(file, b"\n");
        files.push(File { name: String::from_utf8_lossy(name).into_owned(), bytes });
        rest = after;
    }
    files
}

fn split_at<'a>(bytes: &'a [u8], mark: &[u8]) -> (&'a [u8], &'a [u8]) {
    match memchr::memmem::find(bytes, mark) {
        Some(at) => (&bytes[..at], &bytes[at + mark.len()..]),
        None => (bytes, &[]),
    }
}
