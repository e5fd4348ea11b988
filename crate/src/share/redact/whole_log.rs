//! Redacts every line of a job's files, however many there are.
//!
//! A name may occur long before the line that gives it away, so the caller reads the log twice: into a
//! [`Learner`](super::Learner), and then into a [`LogWriter`]. Neither keeps any line.

use super::{Learnt, Redaction, Redactor};
use crate::Site;
use crate::read::NOTICE_MARK;
use crate::report::{LogFile, Report};
use crate::text::strip;

/// Appends the redacted log to a string that the caller may empty between calls.
///
/// Each of several files is headed `==> name <==`, as by `tail`. Lines that are not given, such as those that a
/// link lacks, are counted in their place.
pub struct LogWriter<'a> {
    files: &'a [LogFile],
    redactor: Redactor,
    /// How many files have been begun. The last of them is being written.
    begun: usize,
    /// The last line that has been begun. Its end is written when the next begins.
    last_line: u64,
}

impl<'a> LogWriter<'a> {
    /// Its stand-ins are those of the link and the Markdown for `report`.
    pub fn new(report: &'a Report, learnt: &Learnt, choices: &Redaction, site: &Site) -> Self {
        let redactor = Redactor::new(report, learnt, choices, site);
        Self { files: &report.files, redactor, begun: 0, last_line: 0 }
    }

    /// Writes line number `line` of the report's file `file`, or more of it. Lines must come in order.
    pub fn write(&mut self, file: usize, line: u64, raw: &str, out: &mut String) {
        self.begin_files(file + 1, out);
        if line > self.last_line {
            self.move_to(line, out);
        }
        let mut text = String::new();
        strip(raw.trim_end_matches('\r'), &mut text);
        out.push_str(&self.redactor.redact(&text).text);
    }

    /// Accounts for the lines and files after the last line given, and says what was replaced.
    pub fn finish(mut self, out: &mut String) {
        self.begin_files(self.files.len(), out);
        self.end_file(out);
        // Last, so that every line keeps its number.
        out.push_str(&format!("{NOTICE_MARK} {}\n", self.redactor.replaced().notice()));
    }

    /// Moves on until `count` files have been begun.
    fn begin_files(&mut self, count: usize, out: &mut String) {
        while self.begun < count.min(self.files.len()) {
            self.end_file(out);
            let file = &self.files[self.begun];
            if self.files.len() > 1 && file.lines > 0 {
                out.push_str(&format!("==> {} <==\n", self.redactor.redact_file_name(&file.name).text));
            }
            self.begun += 1;
            self.last_line = 0;
        }
    }

    fn end_file(&mut self, out: &mut String) {
        if let Some(file) = self.files[..self.begun].last() {
            self.move_to(file.lines + 1, out);
        }
    }

    fn move_to(&mut self, line: u64, out: &mut String) {
        if self.last_line > 0 {
            out.push('\n');
        }
        let left_out = line.saturating_sub(self.last_line + 1);
        if left_out > 0 {
            out.push_str(&format!("[lines left out: {left_out}]\n"));
        }
        self.last_line = line;
    }
}

#[cfg(test)]
mod tests {
    use super::super::Learner;
    use super::*;

    /// A file's name, its length, and the numbered lines of it that are at hand.
    struct File(&'static str, u64, &'static [(u64, &'static str)]);

    fn redacted(files: &[File]) -> String {
        let listed = files.iter().map(|&File(name, lines, _)| LogFile { name: name.to_owned(), lines });
        let report = Report { files: listed.collect(), ..Report::default() };
        let mut learner = Learner::new(&Site::default());
        for (_, raw) in files.iter().flat_map(|File(.., held)| *held) {
            learner.learn(raw);
        }
        let mut writer = LogWriter::new(&report, &learner.finish(), &Redaction::default(), &Site::default());
        let mut out = String::new();
        for (index, File(.., held)) in files.iter().enumerate() {
            for (line, raw) in *held {
                writer.write(index, *line, raw, &mut out);
            }
        }
        writer.finish(&mut out);
        out.split_once(NOTICE_MARK).unwrap().0.to_owned()
    }

    #[test]
    fn one_whole_file_gains_nothing_and_loses_its_colour() {
        let file = File("job.out", 3, &[(1, "\x1b[31mstep\x1b[0m 1"), (2, ""), (3, "done")]);
        assert_eq!(redacted(&[file]), "step 1\n\ndone\n");
    }

    #[test]
    fn a_name_goes_from_lines_and_headers_before_the_line_that_gives_it_away() {
        let text = redacted(&[
            File("mkowalski.out", 1, &[(1, "started by mkowalski")]),
            File("job.err", 1, &[(1, "cannot open /home/mkowalski/in.dat")]),
        ]);
        assert!(!text.contains("mkowalski"), "{text}");
        assert_eq!(text.lines().count(), 4, "{text}");
    }

    #[test]
    fn a_long_line_may_come_in_pieces_and_keeps_its_carriage_returns() {
        assert_eq!(redacted(&[File("a", 2, &[(1, "1%\r2%"), (1, " 3%\r"), (2, "end")])]), "1%\r2% 3%\nend\n");
    }

    #[test]
    fn lines_that_are_not_given_are_counted() {
        let file = File("job.out", 10, &[(3, "three"), (4, "four"), (9, "nine")]);
        let wanted = "[lines left out: 2]\nthree\nfour\n[lines left out: 4]\nnine\n[lines left out: 1]\n";
        assert_eq!(redacted(&[file]), wanted);
    }

    #[test]
    fn every_file_that_had_lines_is_headed() {
        let files =
            [File("a", 2, &[]), File("empty", 0, &[]), File("b", 2, &[(1, "one")]), File("c", 5, &[])];
        let wanted = "==> a <==\n[lines left out: 2]\n\
                      ==> b <==\none\n[lines left out: 1]\n\
                      ==> c <==\n[lines left out: 5]\n";
        assert_eq!(redacted(&files), wanted);
    }
}
