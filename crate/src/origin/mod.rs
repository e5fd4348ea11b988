//! Who printed a line.

mod clean;

pub use clean::display_text;

use crate::report::{Pid, Rank};

/// The rank and pid that a raw line's prefixes give, for showing one process's lines alone.
pub fn printed_by(_raw: &str) -> (Option<Rank>, Option<Pid>) {
    (None, None)
}
