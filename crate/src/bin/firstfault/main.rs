//! The command line: reads files, and prints what the library makes of them.

mod check_site;
mod each;
mod good;
mod input;
mod parallel;
mod share;
mod slurm;

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use firstfault::internal::display_text;
use firstfault::report::FileRole;
use firstfault::{Report, Site, render};

use input::Ticket;

/// Finds what broke first in the log of a crashed HPC or GPU job.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 no fault found, 1 a fault found, 2 the input could not be read."
)]
struct Arguments {
    /// A job's logs, or its folder, or an archive of that; `-` or none reads standard input. Its script, sources,
    /// inputs, executables and core files add to the diagnosis. Of several jobs, the latest is diagnosed
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Diagnose this job among the files; with no files, ask Slurm for its output, script and record
    #[arg(long, value_name = "ID")]
    job: Option<String>,
    /// Compare with a run that worked: its log, folder or archive, or its id. Repeat it for each of several logs
    #[arg(long, value_name = "FILE")]
    good: Vec<PathBuf>,
    /// Print the report as one JSON object
    #[arg(long, group = "form")]
    json: bool,
    /// Print a short answer for a help desk to send to the job's owner, not redacted
    #[arg(long, group = "form")]
    reply: bool,
    /// Print each file with its role
    #[arg(long, group = "form")]
    list: bool,
    /// Give a file another role: log, record, core, dump, script, source, input, binary or skipped
    #[arg(long, value_name = "FILE=ROLE", value_parser = file_and_role)]
    role: Vec<(String, FileRole)>,
    /// Also use a group's own rules and advice [default: $FIRSTFAULT_SITE]
    #[arg(long, value_name = "SITE_TOML")]
    site: Option<PathBuf>,
    /// Diagnose each job among the files, or in a folder, and group the faults; with --json, print a line for each
    #[arg(long, requires = "files", conflicts_with_all = ["Sharing", "job", "good", "reply", "list", "role"])]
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
    let site = site(arguments)?;
    if arguments.each {
        return each::run(&arguments.files, &site, arguments.json);
    }
    let mut ticket = ticket(arguments)?;
    let asks_slurm = arguments.files.is_empty() && arguments.job.is_some();
    let read_good = |ticket: &mut Ticket, onlooker: &mut dyn input::Onlooker| {
        good::read(&arguments.good, asks_slurm, ticket, &site, onlooker)
            .map_err(|why| format!("--good: {why}"))
    };
    if arguments.sharing.is_wanted() {
        return arguments.sharing.run(ticket, read_good, &site).map(|report| status(&report));
    }
    let good = read_good(&mut ticket, &mut ())?;
    ticket.suggests_good_run = good.is_none();
    let mut analysis = ticket.analyse(&site, &mut ())?;
    if let Some(good) = good {
        analysis.compare_with(&good.name, good.analysis);
    }
    let report = analysis.report();
    let text = if arguments.json {
        serde_json::to_string(&report).map_err(|error| error.to_string())? + "\n"
    } else if arguments.reply {
        // They are for the help desk, and not for the job's owner.
        for warning in &report.warnings {
            complain(warning);
        }
        render::reply_after(ticket.caveat, &report)
    } else if arguments.list {
        list(&report)
    } else {
        render::terminal(&report, anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never)
    };
    print(&text)?;
    Ok(status(&report))
}

fn site(arguments: &Arguments) -> Result<Site, String> {
    match (&arguments.site, env::var_os("FIRSTFAULT_SITE")) {
        (Some(path), _) => input::read_site(path),
        (None, Some(path)) if !path.is_empty() => {
            input::read_site(path.as_ref()).map_err(|error| format!("FIRSTFAULT_SITE: {error}"))
        }
        _ => Ok(Site::default()),
    }
}

fn ticket(arguments: &Arguments) -> Result<Ticket, String> {
    let mut ticket = match (&arguments.files[..], &arguments.job) {
        ([], Some(job)) => ask_slurm(job)?,
        ([], None) if io::stdin().is_terminal() => {
            return Err("give a log file or a job's folder, or pipe a log in; --help says more".to_owned());
        }
        ([], None) => Ticket::unsettled(input::gather(&["-".into()])?),
        (files, job) => Ticket { wanted: job.clone(), ..Ticket::unsettled(input::gather(files)?) },
    };
    for (name, role) in &arguments.role {
        if !ticket.evidence.set_role(name, *role) {
            return Err(format!("--role: no file that can be read is called {name}"));
        }
    }
    ticket.settled()
}

fn ask_slurm(job: &str) -> Result<Ticket, String> {
    let asked = slurm::ask(job)?;
    let mut evidence = input::gather(&asked.paths)?;
    for (name, bytes) in asked.texts {
        input::admit_bytes(&mut evidence, name, bytes);
    }
    Ok(Ticket {
        ids: asked.ids,
        warnings: asked.warnings,
        caveat: asked.caveat,
        ..Ticket::unsettled(evidence)
    })
}

fn file_and_role(text: &str) -> Result<(String, FileRole), String> {
    let (name, role) = text.rsplit_once('=').ok_or("write it as FILE=ROLE")?;
    let role = FileRole::ALL.iter().find(|known| known.name() == role).ok_or("no such role")?;
    Ok((name.to_owned(), *role))
}

/// Each file with its role, and why any was skipped.
fn list(report: &Report) -> String {
    let row = |role: FileRole, text: &str| format!("{:<8} {}\n", role.name(), display_text(text));
    let Some(inventory) = &report.inventory else {
        return report.files.iter().map(|file| row(FileRole::Log, &file.name)).collect();
    };
    let mut text = String::new();
    for file in &inventory.files {
        let reason = file.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
        text += &row(file.role, &format!("{}{reason}", file.name));
    }
    if inventory.unlisted > 0 {
        text += &format!("and {} more\n", inventory.unlisted);
    }
    text
}

fn status(report: &Report) -> ExitCode {
    ExitCode::from(u8::from(report.primary.is_some()))
}

fn complain(message: &str) {
    let message = message.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    // There is nowhere left to report that this failed.
    _ = writeln!(io::stderr(), "firstfault: {message}");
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
