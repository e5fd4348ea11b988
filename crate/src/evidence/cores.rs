//! A core file is a log once it has been boiled down. The caller does that, as only it can open the files.

use std::sync::Arc;

use super::{Entry, Evidence, Sort};
use crate::cores::CoreDigest;
use crate::limits;
use crate::report::FileRole;
use crate::text::Order;

/// A core that is this many seconds older than every log is left from an earlier run.
const EARLIER_RUN: u64 = 3600;

impl<File> Evidence<File> {
    /// The places of the cores to read. Those that are too old or too many are set aside.
    pub fn cores_to_read(&mut self) -> Vec<usize> {
        let logs = self.entries.iter().filter(|entry| entry.role() == FileRole::Log);
        let oldest_log = logs.map(|log| log.given.modified).min().flatten();
        let mut places = Vec::new();
        for (at, entry) in self.entries.iter_mut().enumerate().filter(|(_, it)| it.role() == FileRole::Core) {
            let age = oldest_log.zip(entry.given.modified).map_or(0, |(log, core)| log.saturating_sub(core));
            if age > EARLIER_RUN && !entry.is_picked() {
                entry.sort = Sort::Data("a core file from before the logs; give it by name to have it read");
            } else if places.len() == limits::CORES {
                entry.sort = Sort::Data("one core file too many");
            } else {
                places.push(at);
            }
        }
        places
    }

    /// The places of the binaries that those may need. The user's own choice comes first, and the latest first of all.
    pub fn binaries_for_cores(&self) -> Vec<usize> {
        let mut places: Vec<_> =
            (0..self.entries.len()).rev().filter(|&at| self.entries[at].role() == FileRole::Binary).collect();
        places.order_by(|&at| !self.entries[at].is_picked());
        places.truncate(limits::BINARIES);
        places
    }
}

impl<File> Entry<File> {
    /// Takes what came of reading this core: its digest, or why there is none.
    pub fn set_digest(&mut self, digest: Result<CoreDigest, String>) {
        match digest {
            Ok(digest) => self.digest = Some(Arc::new(digest)),
            Err(why) => self.sort = Sort::Unreadable(why),
        }
    }

    /// What is to be read in the place of a core's own bytes.
    pub fn digest(&self) -> Option<&CoreDigest> {
        if self.role() == FileRole::Core { self.digest.as_deref() } else { None }
    }

    fn is_picked(&self) -> bool {
        self.given.is_named || self.is_added || self.has_chosen_role
    }
}
