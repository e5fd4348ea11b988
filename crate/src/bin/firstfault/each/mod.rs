//! `--each`: many jobs at once, as a summary of their faults or as one line of JSON for each.

mod jobs;
mod name;
mod summary;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use firstfault::internal::evidence::{self, Evidence};
use firstfault::internal::present::Tally;
use firstfault::{Report, Site};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::input::{self, Origin, Ticket};
use crate::{complain, parallel, written};
use jobs::{Job, Jobs};

/// What became of one job. It is also the line of JSON.
#[derive(Serialize)]
struct Diagnosed {
    #[serde(skip)]
    path: PathBuf,
    job: String,
    #[serde(flatten)]
    report: Option<Report>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// The status is 1 if any job has a fault, else 2 if any could not be read.
pub fn run(paths: &[PathBuf], site: &Site, json: bool) -> Result<ExitCode, String> {
    let Jobs { all: jobs, binaries } = jobs::under(paths);
    if jobs.is_empty() {
        return Err("--each found no logs".to_owned());
    }
    // It draws on standard error, and only if that is a terminal.
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} jobs, {eta} left");
    let progress = ProgressBar::new(jobs.len() as u64).with_style(style.expect("a valid template"));
    let mut tally = Tally::default();
    let work = |job: &Job| {
        let diagnosed = diagnose(job, &binaries, site);
        progress.inc(1);
        diagnosed
    };
    let printed = parallel::in_order(&jobs, work, |diagnosed| {
        let shown = name::for_terminal(&diagnosed.path);
        tally.add(diagnosed.report.as_ref());
        if let Some(error) = &diagnosed.error {
            progress.suspend(|| complain(&error.replacen(&*diagnosed.path.to_string_lossy(), &shown, 1)));
        }
        if json { progress.suspend(|| print_line(&diagnosed)) } else { Ok(()) }
    });
    progress.finish_and_clear();
    let status = if tally.has_fault() { 1 } else { 2 * u8::from(tally.has_unreadable()) };
    let name_of = |job: usize| name::for_terminal(&jobs[job].path());
    written(if json {
        printed
    } else {
        summary::print(&tally.finish(), name_of, &mut anstream::stdout().lock())
    })?;
    Ok(ExitCode::from(status))
}

fn diagnose(job: &Job, binaries: &Evidence<Origin>, site: &Site) -> Diagnosed {
    let analysis = match job {
        Job::Apart(path) => input::gather(std::slice::from_ref(path))
            .and_then(Ticket::of)
            .and_then(|ticket| ticket.analyse(site, &mut ())),
        Job::Among { evidence, files } => {
            input::analyse(evidence, files, &[], site, &mut ()).map(|(mut analysis, troubles)| {
                evidence::warn_of(&troubles, &mut analysis);
                analysis
            })
        }
    };
    let report = analysis.map(|mut analysis| {
        let report = analysis.report();
        // Reading debug information can cost more than the log, so only a job that lacks a line does.
        let has_bare_stack = report.primary().is_some_and(|finding| {
            !finding.stacks.is_empty() && finding.blame.as_ref().is_none_or(|blame| blame.line.is_none())
        });
        if binaries.entries.is_empty() || !has_bare_stack {
            return report;
        }
        let all: Vec<_> = (0..binaries.entries.len()).collect();
        let troubles = input::add_binaries(&mut analysis, binaries, &all);
        evidence::warn_of(&troubles, &mut analysis);
        analysis.report()
    });
    let error = report.as_ref().err().cloned();
    let path = job.path();
    Diagnosed { job: name::for_json(&path), path, report: report.ok(), error }
}

fn print_line(diagnosed: &Diagnosed) -> io::Result<()> {
    io::stdout().write_all((serde_json::to_string(diagnosed)? + "\n").as_bytes())
}
