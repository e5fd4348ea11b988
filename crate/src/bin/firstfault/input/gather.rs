//! Lists the files that the command line names, and those in its folders.

use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use firstfault::internal::evidence::{
    Evidence, FILES, Given, HEAD_BYTES, Source, UNPACKED_BYTES, is_passed_over, must_be_unpacked, order_of,
};
use walkdir::WalkDir;

use super::{STANDARD_INPUT, about, now};

/// What a given file is opened by.
#[derive(Clone)]
pub enum Origin {
    Disk(PathBuf),
    Memory(Arc<[u8]>),
    /// It can be read only once.
    Pipe(PathBuf),
    /// With its first bytes, which have been taken from it.
    StandardInput(Arc<[u8]>),
}

impl Origin {
    pub fn is_pipe(&self) -> bool {
        matches!(self, Self::Pipe(_) | Self::StandardInput(_))
    }

    pub fn open(&self) -> io::Result<Box<dyn Source + Send>> {
        match self {
            Self::Disk(path) | Self::Pipe(path) => Ok(Box::new(BufReader::new(File::open(path)?))),
            Self::Memory(bytes) => Ok(Box::new(Cursor::new(bytes.clone()))),
            Self::StandardInput(_) => Err(io::ErrorKind::NotSeekable.into()),
        }
    }

    pub fn stream(&self) -> io::Result<Box<dyn Read>> {
        match self {
            Self::StandardInput(head) => Ok(Box::new(Cursor::new(head.clone()).chain(io::stdin()))),
            _ => Ok(self.open()?),
        }
    }
}

/// A folder stands for the files in it, and `-` for standard input.
pub fn gather(paths: &[PathBuf]) -> Result<Evidence<Origin>, String> {
    let mut evidence = Evidence::default();
    for path in paths {
        if path == Path::new("-") {
            admit_standard_input(&mut evidence).map_err(|error| format!("standard input: {error}"))?;
        } else if path.is_dir() {
            admit_folder(&mut evidence, path)?;
        } else {
            admit_file(&mut evidence, path, true).map_err(|error| about(path, &error))?;
        }
    }
    Ok(evidence)
}

/// Takes in a file that is held in memory.
pub fn admit_bytes(evidence: &mut Evidence<Origin>, name: String, bytes: Vec<u8>) {
    let bytes: Arc<[u8]> = bytes.into();
    let (file, size) = (Origin::Memory(bytes.clone()), bytes.len() as u64);
    let given = Given { file, name, size, modified: None, is_named: true };
    now(evidence.admit(given, &mut Cursor::new(bytes), &mut ()));
}

fn admit_standard_input(evidence: &mut Evidence<Origin>) -> io::Result<()> {
    let (name, mut bytes) = (STANDARD_INPUT.to_owned(), Vec::new());
    io::stdin().take(HEAD_BYTES as u64).read_to_end(&mut bytes)?;
    if !must_be_unpacked(&bytes) {
        let (size, file) = (bytes.len() as u64, Origin::StandardInput(bytes.into()));
        evidence.admit_stream(Given { file, name, size, modified: None, is_named: true });
        return Ok(());
    }
    // An archive is read twice, and is held twice while it is copied.
    let most = UNPACKED_BYTES / 2;
    if io::stdin().take(most).read_to_end(&mut bytes)? as u64 == most {
        return Err(io::Error::other(format!(
            "an archive of more than {} MiB must be given as a file",
            most >> 20
        )));
    }
    admit_bytes(evidence, name, bytes);
    Ok(())
}

fn given(path: &Path, is_named: bool) -> Given<Origin> {
    let name = path.to_string_lossy().into_owned();
    Given { file: Origin::Disk(path.to_owned()), name, size: 0, modified: None, is_named }
}

pub fn admit_file(evidence: &mut Evidence<Origin>, path: &Path, is_named: bool) -> io::Result<()> {
    let facts = fs::metadata(path)?;
    let given = Given { size: facts.len(), modified: last_written(&facts), ..given(path, is_named) };
    if facts.is_file() {
        let mut source = given.file.open()?;
        now(evidence.admit(given, &mut source, &mut ()));
    } else if is_named {
        // Looking into a pipe would take its first bytes.
        evidence.admit_stream(Given { file: Origin::Pipe(path.to_owned()), size: 1, ..given });
    } else if facts.is_dir() {
        return Err(io::Error::other("it is a link to a folder, which is not followed; give it too"));
    } else {
        return Err(io::Error::other("it is a pipe, a socket or a device, which may never end"));
    }
    Ok(())
}

/// In seconds since 1970.
pub fn last_written(facts: &fs::Metadata) -> Option<u64> {
    Some(facts.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_secs())
}

/// Takes in a file that was found, or why it cannot be read.
fn admit_found(evidence: &mut Evidence<Origin>, path: &Path) {
    if let Err(error) = admit_file(evidence, path, false) {
        evidence.admit_unreadable(given(path, false), &error);
    }
}

fn admit_folder(evidence: &mut Evidence<Origin>, folder: &Path) -> Result<(), String> {
    let is_wanted =
        |path: &Path| !is_passed_over(&path.strip_prefix(folder).unwrap_or(path).to_string_lossy());
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).into_iter().filter_entry(|entry| is_wanted(entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => found.push(entry.into_path()),
            Err(error) => {
                let unreadable = given(error.path().unwrap_or(folder), false);
                evidence.admit_unreadable(
                    unreadable,
                    &error.into_io_error().unwrap_or(io::ErrorKind::Other.into()),
                );
            }
        }
        if found.len() > FILES {
            return Err(about(folder, &firstfault::InputError::TooManyFiles));
        }
    }
    found.sort_by_cached_key(|path| order_of(&path.to_string_lossy()));
    for path in found {
        admit_found(evidence, &path);
    }
    Ok(())
}
