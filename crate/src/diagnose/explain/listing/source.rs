//! The blamed line, in a source file that may be the one that ran.

use super::{Namesake, Place, namesake};
use crate::job::Job;
use crate::report::Location;

pub fn blamed_line<'a>(job: &'a Job, blame: &Location) -> Option<Place<'a>> {
    let (path, number) = (blame.file.as_ref()?, u64::from(blame.line?));
    let Namesake { document, is_in_same_folder } =
        namesake(job, path, blame.evidence.map_or(0, |it| it.file))?;
    let line = document.line(number)?.trim();
    let is_same_version = match printed_line(job, blame) {
        Some(printed) => printed == line,
        None => is_in_same_folder && may_be_code(line),
    };
    is_same_version.then_some(Place::new(document, number))
}

/// The source line under a frame of a Python traceback, which is indented further than the frame.
fn printed_line<'a>(job: &'a Job, blame: &Location) -> Option<&'a str> {
    let frame = blame.evidence?;
    let text = |line| job.cited.lines.get(&(frame.file, line));
    let column = text(frame.first_line)?.find("File \"")?;
    Some(text(frame.first_line + 1)?.get(column..)?.strip_prefix("  ")?.trim())
}

/// Nothing runs on a blank line or a comment, so the file has been edited since. OpenMP's directives do run.
fn may_be_code(line: &str) -> bool {
    !line.is_empty() && !["//", "# ", "! "].iter().any(|mark| line.starts_with(mark))
}
