//! Prints the faults of many jobs.

use std::io::{self, Write};

use anstyle::Style;
use firstfault::internal::present::{ManyJobs, first_and_more};
use firstfault::internal::{counted, display_text};

/// How many jobs one line names.
const NAMED: usize = 4;
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// `name_of` gives the name of the job at a place.
pub fn print(many: &ManyJobs, name_of: impl Fn(usize) -> String, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", many.headline)?;
    for group in &many.groups {
        writeln!(
            out,
            "\n{BOLD}{}: {}{BOLD:#}",
            counted(group.jobs.len() as u64, "job"),
            display_text(&group.heading)
        )?;
        let names: Vec<_> = group.jobs.iter().take(NAMED).map(|&job| name_of(job)).collect();
        row("jobs", Some(&first_and_more(&names, group.jobs.len())), out)?;
        row("at", group.blame.as_deref(), out)?;
        row("hosts", group.hosts.as_deref(), out)?;
        row("fingerprint", group.fingerprint.as_deref(), out)?;
    }
    match &many.hosts {
        Some(hosts) => {
            writeln!(out, "\n{BOLD}Hosts that recur, over all faults:{BOLD:#} {}", display_text(hosts))
        }
        None => Ok(()),
    }
}

fn row(label: &str, value: Option<&str>, out: &mut dyn Write) -> io::Result<()> {
    value.map_or(Ok(()), |value| writeln!(out, "  {DIM}{label:<12}{DIM:#}{}", display_text(value)))
}
