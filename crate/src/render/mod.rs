//! Reports as text.

mod terminal;

pub use terminal::terminal;
