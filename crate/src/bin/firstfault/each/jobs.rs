//! Which jobs the given paths hold.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use firstfault::internal::evidence::{Evidence, JobFiles, Place, is_archive};
use firstfault::internal::{FileKind, SNIFF_BYTES, sniff};
use firstfault::report::FileRole;

use crate::input::{self, Origin};

/// One job to diagnose.
pub enum Job {
    /// A file, a folder or an archive that is one job, and is opened when its turn comes.
    Apart(PathBuf),
    /// Some of the files that were listed together.
    Among { evidence: Arc<Evidence<Origin>>, files: JobFiles },
}

impl Job {
    pub fn path(&self) -> PathBuf {
        match self {
            Self::Apart(path) => path.clone(),
            Self::Among { evidence, files } => {
                // Its name has lost any bytes that are not text.
                let mut entries = files.logs.iter().map(|&log| &evidence.entries[log]);
                match entries
                    .find(|entry| entry.given.name == files.name)
                    .map(|it| (&it.place, &it.given.file))
                {
                    Some((Place::Itself, Origin::Disk(path))) => path.clone(),
                    _ => PathBuf::from(&files.name),
                }
            }
        }
    }
}

/// The jobs, and the binaries among them, which supply symbols to all.
#[derive(Default)]
pub struct Jobs {
    pub all: Vec<Job>,
    pub binaries: Evidence<Origin>,
}

/// The files of one submission are one job. So is any other file, and so is a sub-folder or an archive, unless it is
/// all that was given. One that cannot be read is a job too, which then fails with the reason.
pub fn under(paths: &[PathBuf]) -> Jobs {
    let mut jobs = Jobs::default();
    if let [only] = paths
        && holds_many(only)
        && let Ok(evidence) = input::gather(paths)
    {
        jobs.all = among(evidence);
        if !jobs.all.is_empty() {
            return jobs;
        }
    }
    for run in paths.chunk_by(|one, next| !one.is_dir() && !next.is_dir() && one.parent() == next.parent()) {
        match entries(&run[0]) {
            Ok(entries) => jobs.add(&entries, Some(&run[0])),
            Err(_) => jobs.add(run, None),
        }
    }
    jobs
}

impl Jobs {
    /// `paths` are the entries of `folder`, or files that were named.
    fn add(&mut self, paths: &[PathBuf], folder: Option<&PathBuf>) {
        let (mut loose, mut found) = (Evidence::default(), Vec::new());
        for path in paths {
            if !path.is_file() || holds_many(path) || input::admit_file(&mut loose, path, true).is_err() {
                found.push(Job::Apart(path.clone()));
            }
        }
        let has_script = loose.entries.iter().any(|entry| entry.role() == FileRole::Script);
        if let Some(folder) = folder.filter(|_| has_script)
            && let Ok(whole) = input::gather(std::slice::from_ref(folder))
            && whole.is_run_folder()
        {
            return self.all.extend(among(whole));
        }
        loose.trust_named_files();
        input::digest_cores(&mut loose);
        for entry in &loose.entries {
            let Origin::Disk(path) = &entry.given.file else { continue };
            match entry.role() {
                FileRole::Binary => self.binaries.entries.push(entry.clone()),
                // A file that was named gets its answer, even if that is a refusal.
                FileRole::Skipped if folder.is_none() || entry.trouble().is_some() => {
                    found.push(Job::Apart(path.clone()))
                }
                FileRole::Input if folder.is_none() && !has_script => found.push(Job::Apart(path.clone())),
                _ => {}
            }
        }
        loose.entries.retain(|entry| entry.role() != FileRole::Binary);
        found.extend(among(loose));
        let places: HashMap<_, _> = paths.iter().zip(0usize..).collect();
        found.sort_by_cached_key(|job| places.get(&job.path()).copied());
        self.all.extend(found);
    }
}

fn among(mut evidence: Evidence<Origin>) -> Vec<Job> {
    input::digest_cores(&mut evidence);
    let evidence = Arc::new(evidence);
    evidence
        .separate_jobs()
        .into_iter()
        .map(|files| Job::Among { evidence: evidence.clone(), files })
        .collect()
}

fn holds_many(path: &Path) -> bool {
    // bzip2 gives nothing until it has read a whole block.
    const BLOCK_BYTES: u64 = 1 << 20;
    let start = |most: u64| {
        let mut head = Vec::new();
        _ = fs::File::open(path).and_then(|file| file.take(most).read_to_end(&mut head));
        head
    };
    path.is_file() && sniff(&start(SNIFF_BYTES as u64)) != FileKind::Text && is_archive(&start(BLOCK_BYTES))
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        // A pipe or a device may never end. A broken link stays, to be reported.
        let is_special = fs::metadata(entry.path()).is_ok_and(|it| !it.is_file() && !it.is_dir());
        if !is_hidden && !is_special {
            entries.push(entry.path());
        }
    }
    entries.sort();
    Ok(entries)
}
