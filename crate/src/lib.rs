//! Finds what broke first in the log of a crashed HPC or GPU job.
//!
//! Feed an [`Analyser`] the job's files, and ask its [`Analysis`] for the [`Report`]. The library does no I/O.
//!
//! ```
//! use firstfault::{Analyser, report::Class};
//!
//! let mut analyser = Analyser::new();
//! analyser.feed(b"step 41\nmalloc(): corrupted top size\nAborted (core dumped)\n")?;
//! let report = analyser.finish()?.report();
//! assert_eq!(report.primary().map(|finding| finding.class), Some(Class::HeapCorruption));
//! # Ok::<(), firstfault::InputError>(())
//! ```
#![warn(missing_docs)]

mod analyser;
mod analysis;
mod catalogue;
mod compare;
mod cores;
mod diagnose;
mod evidence;
mod intake;
mod job;
mod knowledge;
mod limits;
mod pasted;
mod pattern;
mod present;
mod read;
#[cfg(test)]
mod reference;
pub mod render;
pub mod report;
mod sequel;
mod share;
mod site;
mod symbols;
mod text;
mod trail;
mod views;

pub use analyser::Analyser;
pub use analysis::Analysis;
pub use evidence::InputError;
pub use report::Report;
pub use site::{Site, SiteCheck, SiteError};

/// What this repository's own page and command line need beyond the public API. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::evidence::{
        Codec, FileKind, Record, SNIFF_BYTES, distinct_names, may_give_way, only_adds_to_a_job,
        shared_folder, sniff,
    };
    pub use crate::job::Document;
    pub use crate::pasted::{Pasted, scheduler_ids};
    pub use crate::read::origin::display_text;
    pub use crate::read::{Ahead, Batches, Behind, Decoder, Log, LogReader, Piece, Reports, Stretch};
    pub use crate::text::{Gather, Order, base_name, counted, shell_word};
    pub use crate::trail::{Sieve, Trail};

    /// Everything that firstfault knows, to look up.
    pub mod catalogue {
        pub use crate::catalogue::*;
    }

    /// Opens folders and archives, gives each file its role, and tells one job's files from another's.
    pub mod evidence {
        pub use crate::cores::{CoreDigest, CoreError, CoreReader, Source as BinarySource};
        pub use crate::evidence::{
            Entry, Evidence, Given, JobFiles, Member, Pace, Place, Source, Visitor, is_archive,
            is_passed_over, must_be_unpacked, order_of, walk, why,
        };
        pub use crate::intake::*;
        pub use crate::limits::{
            ARCHIVE_PASSES, DOCUMENT_BYTES, EARLIER_JOBS, FILES, GOOD_RUN_CANDIDATE_BYTES,
            GOOD_RUN_CANDIDATES, HEAD_BYTES, UNPACKED_BYTES,
        };
    }

    /// What the terminal, the Markdown report and the page all say.
    pub mod present {
        pub use crate::present::*;
    }

    /// What a job that is given more files takes over from its earlier report.
    pub mod sequel {
        pub use crate::sequel::*;
    }

    /// Redaction, links and the Markdown report.
    pub mod share {
        pub use crate::share::*;
    }

    /// What the page's views show.
    pub mod views {
        pub use crate::views::*;
    }
}
