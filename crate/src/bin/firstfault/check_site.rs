//! `--check-site`: validates a `site.toml` and runs each rule's examples.

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use firstfault::internal::{counted, display_text};
use firstfault::{Site, SiteError};

use crate::print;

/// Prints each mistake as a compiler would. The status is 1 if one of them is an error.
pub fn run(path: &Path) -> Result<ExitCode, String> {
    let file = path.display();
    let text = fs::read_to_string(path).map_err(|error| format!("{file}: {error}"))?;
    let say = |level: &str, SiteError { line, message, .. }: &SiteError| {
        print(&format!("{file}:{line}: {level}: {}\n", display_text(&message.replace('\n', " "))))
    };
    let check = match Site::parse(&text) {
        Ok(site) => site.check(),
        Err(error) => return say("error", &error).map(|()| ExitCode::FAILURE),
    };
    check.errors.iter().try_for_each(|error| say("error", error))?;
    check.warnings.iter().try_for_each(|warning| say("warning", warning))?;
    let counts = [(check.rules, "rule"), (check.errors.len(), "error"), (check.warnings.len(), "warning")];
    print(&format!("{file}: {}\n", counts.map(|(count, noun)| counted(count as u64, noun)).join(", ")))?;
    Ok(ExitCode::from(u8::from(!check.errors.is_empty())))
}
