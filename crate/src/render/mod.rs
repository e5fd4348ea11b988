//! Reports as text.

mod reply;
mod sparkline;
mod terminal;

pub use reply::{reply, reply_after};
pub use terminal::terminal;
