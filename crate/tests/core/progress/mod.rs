//! How the run got there: what its progress lines say of a hang, a blow-up, a solver and its memory.

mod blow_ups;
mod following;
mod hung_or_slow;
mod solvers_and_memory;

use firstfault::report::{Claim, Class, Confidence, MarkKind, Outcome, Party, Series};
use firstfault::{Analyser, Report};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::{analyse, analyse_files, analyse_with, verdict};

fn lines(steps: impl IntoIterator<Item = u32>, line: impl Fn(u32) -> String) -> String {
    steps.into_iter().map(|step| line(step) + "\n").collect()
}

/// So many seconds after ten o'clock.
fn clock(seconds: u32) -> String {
    format!("{:02}:{:02}:{:02}", (10 + seconds / 3600) % 24, seconds / 60 % 60, seconds % 60)
}

fn time_limit(seconds: u32) -> String {
    format!(
        "slurmstepd: error: *** JOB 41 ON n7 CANCELLED AT 2026-03-04T{} DUE TO TIME LIMIT ***\n",
        clock(seconds)
    )
}

fn stamped(steps: u32, every: u32, total: u32) -> String {
    lines(1..=steps, |step| format!("2026-03-04 {} step {step}/{total}", clock(step * every)))
}

#[track_caller]
fn claim(report: &Report, id: &str) -> Claim {
    let finding = report.primary().expect("a fault");
    let mut claims = finding.causes.iter().chain(&finding.notes);
    claims.find(|claim| claim.id == id).unwrap_or_else(|| panic!("no {id} in {finding:#?}")).clone()
}

fn cause_ids(report: &Report) -> Vec<&str> {
    report.primary().unwrap().causes.iter().map(|claim| claim.id.as_str()).collect()
}

fn advice(report: &Report) -> String {
    let steps = report.primary().unwrap().next.iter();
    steps.map(|step| format!("{} {}\n", step.text, step.command.as_deref().unwrap_or(""))).collect()
}

#[track_caller]
fn series<'a>(report: &'a Report, name: &str) -> &'a Series {
    let found = report.progress.iter().find(|series| series.name == name);
    found.unwrap_or_else(|| {
        panic!("no {name} in {:?}", report.progress.iter().map(|it| &it.name).collect::<Vec<_>>())
    })
}
