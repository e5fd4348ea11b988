//! The page's end of the protocol.
//!
//! [`call`] is for quick calls. A [`Slot`] is for long ones that a newer call replaces, such as a search.
//! A worker that dies is replaced at the next call.

mod link;
mod slot;

pub use link::{CallId, call, cancel, on_death, remember_site, start, tell};
pub use slot::Slot;
