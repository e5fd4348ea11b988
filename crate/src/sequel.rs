//! What a job that is given more files takes over from its earlier report.

use crate::report::{Frame, Owner, Span};
use crate::text::{base_name, counted};
use crate::{Analyser, Analysis, Report};

/// Reads, as the current file, the lines that `earlier` kept of one that can no longer be read.
pub fn feed_kept_lines(analyser: &mut Analyser, earlier: &Report, file: usize) {
    let end = earlier.files.get(file).map_or(0, |file| file.lines);
    let mut next = 1;
    for kept in earlier.text_of(Span::new(file, 1, end)) {
        omit(analyser, kept.line - next);
        analyser.feed_line(&kept.text);
        next = kept.line + 1;
    }
    omit(analyser, end + 1 - next);
}

fn omit(analyser: &mut Analyser, lines: u64) {
    if lines > 0 {
        analyser.omit_lines(lines);
    }
}

/// Has the report say that [`feed_kept_lines`] stood in for this file, and for so many `others`.
pub fn warn_of_kept_lines(analysis: &mut Analysis, name: &str, others: usize) {
    let (files, them) = match others {
        0 => (format!("{name} has"), "it"),
        _ => (format!("{name} and {others} more have"), "them"),
    };
    analysis.job.warn(format!(
        "{files} changed on disk, so only the lines kept from {them} were read this time, and counts may be too \
         low. Add {them} again to read every line."
    ));
}

/// A file that was left out, since another holds all of its lines.
pub struct Superseded {
    /// Its name.
    pub name: String,
    /// The other's name.
    pub by: String,
}

/// Has the report say that these files were left out, and how to keep them.
pub fn warn_of_copies(analysis: &mut Analysis, copies: &[Superseded]) {
    let [first, others @ ..] = copies else { return };
    let (name, by) = (base_name(&first.name), base_name(&first.by));
    let mut warning = if name == by {
        format!("One {name} was left out as a copy, since another holds all of its lines.")
    } else {
        format!("{name} was left out as a copy, since {by} holds all of its lines.")
    };
    if !others.is_empty() {
        warning += &format!(" The same goes for {}.", counted(others.len() as u64, "more file"));
    }
    analysis.job.warn(warning + " To keep both, start a new job with both files, or with their folder.");
}

/// The keys of the frames that are disowned in `report`.
pub fn disowned_keys(report: &Report) -> Vec<String> {
    let mut keys = Vec::new();
    for frame in frames(report) {
        if frame.owner == Owner::Disowned && !keys.contains(&frame.key) {
            keys.push(frame.key.clone());
        }
    }
    keys
}

/// Disowns the frames that are disowned in `earlier`, though a binary may since have given them other keys.
pub fn keep_disowned(analysis: &mut Analysis, earlier: &Report) {
    let disowned: Vec<_> = frames(earlier).filter(|frame| frame.owner == Owner::Disowned).collect();
    if disowned.is_empty() {
        return;
    }
    let was_disowned = |new: &&Frame| {
        let is_at_its_place = |old: &&Frame| {
            old.address == new.address
                && (old.location.offset, &old.location.module) == (new.location.offset, &new.location.module)
        };
        let has_place = new.address.or(new.location.offset).is_some();
        // Inlined frames share a place, so only a frame that had no source file can have been renamed.
        has_place && disowned.iter().any(|old| old.location.file.is_none() && is_at_its_place(old))
    };
    let report = analysis.report();
    let mut keys = Vec::new();
    for frame in frames(&report).filter(was_disowned).chain(disowned.iter().copied()) {
        if !keys.contains(&frame.key) {
            keys.push(frame.key.clone());
        }
    }
    analysis.disown(keys);
}

fn frames(report: &Report) -> impl Iterator<Item = &Frame> {
    report.findings.iter().flat_map(|finding| &finding.stacks).flat_map(|stack| &stack.frames)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CRASH: &str = "\
==7== Invalid write of size 8
==7==    at 0x1091A9: put (table.c:14)
==7==    by 0x109200: fill (grid.c:7)
==7==  Address 0x0 is not stack'd, malloc'd or (recently) free'd
";

    fn analysis_of(log: &str) -> Analysis {
        let mut analyser = Analyser::new();
        analyser.feed(log.as_bytes()).unwrap();
        analyser.finish().unwrap()
    }

    #[test]
    fn kept_lines_give_the_same_fault_at_the_same_lines() {
        let chatter = "step 1 done\n".repeat(20_000);
        let earlier = analysis_of(&format!("{chatter}{CRASH}{chatter}")).report();
        let mut analyser = Analyser::new();
        feed_kept_lines(&mut analyser, &earlier, 0);
        let again = analyser.finish().unwrap().report();
        assert_eq!(again.files, earlier.files);
        assert_eq!(again.findings[0].evidence, earlier.findings[0].evidence);
        assert_eq!(again.findings[0].blame, earlier.findings[0].blame);
    }

    #[test]
    fn a_disowned_frame_stays_so_and_the_fault_stays_in_it() {
        let mut earlier = analysis_of(CRASH);
        earlier.disown(vec![earlier.report().findings[0].stacks[0].frames[0].key.clone()]);
        let mut later = analysis_of(&format!("step 1\n{CRASH}"));
        keep_disowned(&mut later, &earlier.report());
        let finding = &later.report().findings[0];
        assert_eq!(finding.blame.as_ref().and_then(|blame| blame.line), Some(7));
        assert_eq!(finding.title, "Write through a null pointer in put");
    }
}
