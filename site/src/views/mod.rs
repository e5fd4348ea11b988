//! The tabs under the verdict: stack, ranks, memory and the rest.
//!
//! The core decides what each one holds, as sections. `sections` lays those out, and `rows`, `grid`, `scale` and
//! `plot` draw their four kinds of figure.

mod codes;
pub mod focus;
mod grid;
mod plot;
mod rows;
mod scale;
mod sections;
mod tabs;

pub use codes::codes_of_finding;
pub use sections::sections;
pub use tabs::{Views, follow_picked_line};
