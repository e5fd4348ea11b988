//! Which of the given paths are jobs.

use std::convert::Infallible;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::parallel;
use crate::input;

/// All that is to be read, in order.
#[derive(Default)]
pub struct Batch {
    /// Files and folders that are one job each.
    pub jobs: Vec<PathBuf>,
    /// ELF files that lie among them, and supply symbols to all.
    pub binaries: Vec<PathBuf>,
}

impl Batch {
    /// A file is one job, and a folder holds one for each file or sub-folder that is not hidden. A folder that
    /// cannot be listed is a job too, which then fails with the reason.
    pub fn under(paths: &[PathBuf]) -> Self {
        let paths: Vec<_> =
            paths.iter().flat_map(|path| entries(path).unwrap_or_else(|_| vec![path.clone()])).collect();
        let mut batch = Self::default();
        let Ok(()) = parallel::in_order(
            &paths,
            |path| (path.clone(), input::is_binary(path)),
            |(path, is_binary)| {
                if is_binary { &mut batch.binaries } else { &mut batch.jobs }.push(path);
                Ok::<_, Infallible>(())
            },
        );
        batch
    }
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            entries.push(entry.path());
        }
    }
    entries.sort();
    Ok(entries)
}
