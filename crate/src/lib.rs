//! Finds what broke first in the log of a crashed HPC or GPU job.
#![warn(missing_docs)]
#![allow(dead_code, unused_imports)]

mod analyser;
mod input;
mod knowledge;
mod limits;
mod origin;
pub mod report;
mod share;
mod stack;
mod symbols;
mod text;

pub use analyser::{Analyser, Analysis};
pub use input::InputError;
pub use knowledge::{Site, SiteCheck, SiteError};
pub use report::Report;

/// What this repository's own page and command line need beyond the public API. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::input::{Decoder, FileKind, SNIFF_BYTES, Unicode, sniff};
    pub use crate::origin::{display_text, printed_by};
    pub use crate::text::counted;

    /// Redaction, links and the Markdown report.
    pub mod share {
        pub use crate::share::*;
    }
}
