//! One file per tool: line-at-a-time state machines that yield [`Event`]s.
//!
//! A [`Format`] opens a report at its first line, and its [`Reader`] takes the lines that follow. Messages
//! that a pattern describes are data instead, read by [`signature`]. The [`Recogniser`] finds what a line
//! opens, and the [`Router`] brings each line to the open report that it belongs to. No format knows
//! another, or any advice.

mod amd_trace;
mod bare_stack;
mod cuda_checker;
mod debugger;
mod event;
mod gpu_error;
mod intel_fortran;
mod memory_map;
mod open_mpi;
mod open_reports;
mod python;
mod recogniser;
#[cfg(test)]
mod reference;
mod router;
mod rust_panic;
mod sanitizer;
mod signature;
mod surroundings;
mod valgrind;
mod valgrind_xml;
mod wording;

pub use amd_trace::Dispatch;
pub use event::{Access, Block, Event, GpuThread, Who};
pub use open_reports::{Closed, Transcript};
pub use recogniser::Recogniser;
pub use router::Router;
pub use surroundings::is_alarming;

use crate::origin::Line;
use crate::scan::Before;

/// Tried in this order, before the built-in signatures.
pub const FORMATS: [&Format; 10] = [
    &valgrind_xml::FORMAT,
    &valgrind::FORMAT,
    &cuda_checker::FORMAT,
    &sanitizer::FORMAT,
    &open_mpi::FORMAT,
    &intel_fortran::FORMAT,
    &python::FORMAT,
    &rust_panic::FORMAT,
    &debugger::FORMAT,
    &memory_map::FORMAT,
];

/// Tried only when no specific signature matches.
pub const FALLBACKS: [&Format; 2] = [&gpu_error::FORMAT, &bare_stack::FORMAT];

/// A kind of report that takes more than patterns to read.
pub struct Format {
    pub name: &'static str,
    /// What it reads, for the reference page.
    #[cfg_attr(not(test), expect(dead_code, reason = "a test writes that page"))]
    pub about: &'static str,
    /// Literals of which every opening line holds one.
    triggers: fn() -> Vec<String>,
    open: fn(&Line<'_>, &Context<'_>) -> Option<Opened>,
}

fn literals(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}

/// What a format may consult besides the line.
pub struct Context<'a> {
    recogniser: &'a Recogniser,
    before: Before<'a>,
    /// Whether the line is a message found inside another.
    is_wrapped: bool,
}

/// A report whose first line has been read.
pub struct Opened {
    /// Boxed, as it is large and is moved often.
    event: Box<Event>,
    /// `None` if that line is all there is.
    reader: Option<Box<dyn Reader>>,
}

impl Opened {
    fn whole(event: Event) -> Option<Self> {
        Some(Self { event: Box::new(event), reader: None })
    }

    fn reading(event: Event, reader: impl Reader + 'static) -> Option<Self> {
        Some(Self { event: Box::new(event), reader: Some(Box::new(reader)) })
    }
}

/// What a [`Reader`] made of a line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Read {
    /// It belongs to the report.
    Taken,
    /// It is the report's last line.
    Last,
    /// It is somebody else's; the report may go on after it.
    Foreign,
    /// It shows that the report is over, and is not part of it.
    Past,
}

impl Read {
    fn taken_if(taken: bool) -> Self {
        if taken { Self::Taken } else { Self::Foreign }
    }
}

/// Reads the rest of one report.
trait Reader: Send {
    fn read(&mut self, line: &Line<'_>, event: &mut Event, context: &Context<'_>) -> Read;

    /// Completes the event. `false` withdraws it: the lines were not a report after all.
    fn finish(&mut self, _event: &mut Event) -> bool {
        true
    }

    /// How many foreign lines in a row the report survives.
    fn patience(&self) -> u32 {
        12
    }

    /// Whether it expects lines that start `N:`, which otherwise pass for another rank's.
    fn expects_numbered_lines(&self) -> bool {
        false
    }
}
