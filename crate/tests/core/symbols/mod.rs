//! Crashes real programs, and holds the lines found to the marks in their source and to binutils' `addr2line`.

mod forms;
mod refusals;
pub mod workshop;

/// The C program, and the command that builds it with a signal handler as `app`.
const C_SOURCES: [&str; 2] = ["stencil.c", "driver.c"];
const BUILD_C: &str = "gcc -g -O2 -o app handler.c stencil.c driver.c";
