//! Boils a job's core files down, with the binaries that it has so far.

use firstfault::internal::evidence::CoreReader;
use firstfault_protocol::{Failure, Progress};
use js_sys::Array;

use crate::given::Given;
use crate::slices::Slices;
use crate::task::Task;
use crate::unpack::{self, Fetched, Files, file_of};

impl Given {
    /// Gives each core its digest, in the place of any that it had.
    pub async fn digest_cores(&mut self, task: &Task) -> Result<(), Failure> {
        let cores = self.evidence.cores_to_read();
        if cores.is_empty() {
            return Ok(());
        }
        let mut reader = CoreReader::new();
        let binaries = self.evidence.binaries_for_cores();
        let files = unpack::files(&self.evidence, &binaries, u64::MAX, task).await?;
        for at in binaries {
            if let Some(file) = &files[&at].file {
                reader.add_binary(&self.evidence.entries[at].given.name, Slices::new(file));
            }
        }
        let files = unpack::files(&self.evidence, &cores, u64::MAX, task).await?;
        let total = cores.len() as u64;
        for (done, at) in (1..).zip(cores) {
            let Fetched { file, trouble } = &files[&at];
            self.evidence.entries[at].set_digest(match file {
                Some(file) => reader.read(Slices::new(file)).map_err(|error| error.to_string()),
                None => Err(trouble.clone().unwrap_or_default()),
            });
            task.pause(Progress { done, total }).await?;
        }
        // They may have been all there was.
        self.settle(&[])
    }

    /// The logs at these places. That of a core is its digest.
    pub async fn logs_at(&self, places: &[usize], task: &Task) -> Result<Files, Failure> {
        let entries = &self.evidence.entries;
        let plain: Vec<_> = places.iter().copied().filter(|&at| entries[at].digest().is_none()).collect();
        let mut files = unpack::files(&self.evidence, &plain, u64::MAX, task).await?;
        for &at in places {
            if let Some(digest) = entries[at].digest() {
                let file = file_of(&Array::of1(&digest.text.as_str().into()), &entries[at].given.name);
                files.insert(at, Fetched { file: Some(file), trouble: None });
            }
        }
        Ok(files)
    }
}
