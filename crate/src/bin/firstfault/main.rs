//! The command line: reads files, and prints what the library makes of them.

mod check_site;
mod each;
mod input;
mod share;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use firstfault::{Site, render};

/// Finds what broke first in the log of a crashed HPC or GPU job.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 no fault found, 1 a fault found, 2 the input could not be read."
)]
struct Arguments {
    /// The logs of one job, plain or gzipped, or folders of them; `-` or none reads standard input.
    /// Executables and libraries among them turn addresses into source lines
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    /// Also use a group's own rules and advice
    #[arg(long, value_name = "SITE_TOML")]
    site: Option<PathBuf>,
    /// Take each file, or each entry of a folder, as its own job, and group the faults; with --json, print a
    /// line for each job
    #[arg(long, requires = "files", conflicts_with = "Sharing")]
    each: bool,
    /// Check a group's rules and run their examples; the status is 1 if there is a mistake
    #[arg(long, value_name = "SITE_TOML", exclusive = true)]
    check_site: Option<PathBuf>,
    #[command(flatten)]
    sharing: share::Sharing,
}

fn main() -> ExitCode {
    run(&Arguments::parse()).unwrap_or_else(|message| {
        complain(&message);
        ExitCode::from(2)
    })
}

fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    if let Some(path) = &arguments.check_site {
        return check_site::run(path);
    }
    let site = arguments.site.as_deref().map_or(Ok(Site::default()), input::read_site)?;
    if arguments.each {
        return each::run(&arguments.files, &site, arguments.json);
    }
    let report = input::analyse(&arguments.files, &site)?.report();
    let text = if arguments.json {
        serde_json::to_string(&report).map_err(|error| error.to_string())? + "\n"
    } else if arguments.sharing.is_wanted() {
        arguments.sharing.render(&report, &site)?
    } else {
        render::terminal(&report, anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never)
    };
    print(&text)?;
    Ok(ExitCode::from(u8::from(report.primary.is_some())))
}

fn complain(message: &str) {
    eprintln!("firstfault: {}", message.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}"));
}

fn print(text: &str) -> Result<(), String> {
    written(io::stdout().write_all(text.as_bytes()))
}

/// A closed pipe is the reader's choice, not an error.
fn written(result: io::Result<()>) -> Result<(), String> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the report: {error}"))
        }
        _ => Ok(()),
    }
}
