//! The reports that patterns cannot describe: one line-at-a-time state machine for each tool.
//!
//! No format uses another. What several need stands beside this folder, and a message inside a report is handed
//! back to the recogniser.

mod bare_stack;
mod core_file;
mod cuda_checker;
mod debugger;
mod flight_recorder;
mod gpu_error;
mod intel_fortran;
mod java;
mod julia;
mod matlab;
mod memory_map;
mod open_mpi;
mod python;
mod r;
mod rust_panic;
mod sanitizer;
mod valgrind;

pub use python::frame as python_frame;

use super::format::Format;

/// Tried in this order, after a group's rules and before the packs'.
pub const FORMATS: [&Format; 16] = [
    &flight_recorder::FORMAT,
    &valgrind::xml::FORMAT,
    &valgrind::FORMAT,
    &cuda_checker::FORMAT,
    &sanitizer::FORMAT,
    &open_mpi::FORMAT,
    &intel_fortran::FORMAT,
    &python::FORMAT,
    &rust_panic::FORMAT,
    &java::FORMAT,
    &julia::FORMAT,
    &matlab::FORMAT,
    &r::FORMAT,
    &debugger::FORMAT,
    &core_file::FORMAT,
    &memory_map::FORMAT,
];

/// Tried only when no rule matches but a vague one.
pub const FALLBACKS: [&Format; 2] = [&gpu_error::FORMAT, &bare_stack::FORMAT];
