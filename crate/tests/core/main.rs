//! The core's tests from outside. They are one program, so that a change is compiled and linked once.

mod advice;
#[cfg(feature = "cli")]
mod archives;
mod cases;
mod causes;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod command;
mod common;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod cores;
mod documents;
mod dumps;
#[cfg(feature = "cli")]
mod folders;
#[cfg(feature = "cli")]
mod good_run;
#[cfg(feature = "cli")]
mod help_desk;
mod languages;
mod progress;
mod reasoning;
mod records;
mod released_site;
mod reply;
mod robustness;
mod share;
#[cfg(feature = "cli")]
mod share_cli;
mod site_packs;
mod site_rules;
#[cfg(all(feature = "cli", unix))]
mod slurm;
mod snapshot;
#[cfg(target_os = "linux")]
mod symbols;
mod threads;
mod trail;
mod unknown_programs;
mod wrapped;
