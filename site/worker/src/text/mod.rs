//! Serves the log viewer.
//!
//! A [`Text`] is a file with its [`LineIndex`], read again on demand, or the few lines that a link holds.

mod find;
mod index;
mod needle;
mod splitter;
mod tally;

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use firstfault::internal::{Piece, display_text};
use firstfault_protocol::{CUT, Failure, LineRange, Progress, ReadLines};
use web_sys::File;

use crate::Serve;
use crate::chunks::Chunks;
use crate::job::with_job;
use crate::task::Task;

pub use index::LineIndex;
use needle::Needle;
use splitter::{Splitter, Visit};

/// Bytes shown from each end of a very long line.
const SHOWN_END_BYTES: usize = 2 << 10;
/// Lines kept on each side of those asked for, since reaching them in a gzip file means inflating up to them.
const GZIP_MARGIN_LINES: u64 = 10_000;
/// Bytes of a file that are decoded between two looks at the clock.
const STEP_BYTES: usize = 256 << 10;

/// Numbered lines, in order.
pub type Lines = Vec<(u64, String)>;

/// The text of one of a job's files.
pub enum Text {
    File {
        file: File,
        index: LineIndex,
        inflated: RefCell<Inflated>,
    },
    /// Only some lines are known, as in a shared link.
    Sparse(Lines),
}

/// The lines of a gzip file around those last read.
#[derive(Default)]
pub struct Inflated {
    lines: Lines,
    /// What its long lines were cut around.
    sought: String,
}

impl Text {
    pub fn of_file(file: File, index: LineIndex) -> Self {
        Self::File { file, index, inflated: RefCell::default() }
    }

    /// Which of the file's `lines` can be served.
    pub fn held(&self, lines: u64) -> Vec<LineRange> {
        match self {
            Self::File { .. } => {
                (lines > 0).then_some(LineRange { first: 1, last: lines }).into_iter().collect()
            }
            Self::Sparse(lines) => LineRange::runs(lines.iter().map(|&(line, _)| line)),
        }
    }

    /// Visits the lines of `range` as they were written, colour codes and all.
    pub async fn scan(&self, range: LineRange, task: &Task, visit: &mut Visit<'_>) -> Result<(), Failure> {
        self.scan_for(&Needle::new(""), range, task, visit).await
    }

    /// The same, but a line that is too long to be visited whole keeps a match of `needle`.
    async fn scan_for(
        &self,
        needle: &Needle,
        range: LineRange,
        task: &Task,
        visit: &mut Visit<'_>,
    ) -> Result<(), Failure> {
        let mut visit =
            |line, raw: &str| if line > range.last { ControlFlow::Break(()) } else { visit(line, raw) };
        match self {
            Self::File { file, index, .. } => scan_file(file, index, range, needle, task, &mut visit).await,
            Self::Sparse(lines) => {
                let start = lines.partition_point(|&(line, _)| line < range.first);
                let _ = lines[start..].iter().try_for_each(|(line, raw)| visit(*line, raw));
                Ok(())
            }
        }
    }

    /// The lines of `ranges`, which ascend, as the viewer shows them.
    async fn read(&self, ranges: &[LineRange], sought: &str, task: &Task) -> Result<Lines, Failure> {
        let (Some(first), Some(last)) = (ranges.first(), ranges.last()) else { return Ok(Lines::new()) };
        let whole = LineRange { first: first.first, last: last.last };
        let wanted = |line| LineRange::any_has(ranges, line);
        let needle = &Needle::new(sought);
        match self {
            Self::File { index, inflated, .. } if index.is_gzip() => {
                let pick =
                    |kept: &Lines| kept.iter().filter(|&&(line, _)| wanted(line)).cloned().collect::<Lines>();
                let at_hand = pick(&inflated.borrow().lines);
                let is_all = at_hand.len() as u64 == ranges.iter().map(|range| range.count()).sum::<u64>();
                let is_cut_wrongly =
                    inflated.borrow().sought != sought && at_hand.iter().any(|(_, text)| text.contains(CUT));
                if is_all && !is_cut_wrongly {
                    return Ok(at_hand);
                }
                let near = |line: u64| {
                    line.abs_diff(whole.first).min(line.abs_diff(whole.last)) <= GZIP_MARGIN_LINES
                };
                let wide = (whole.first.saturating_sub(GZIP_MARGIN_LINES), whole.last + GZIP_MARGIN_LINES);
                let kept =
                    self.collect(wide.into(), &|line| near(line) || wanted(line), needle, task).await?;
                let lines = pick(&kept);
                inflated.replace(Inflated { lines: kept, sought: sought.to_owned() });
                Ok(lines)
            }
            Self::File { index, .. } => {
                let mut lines = Lines::new();
                for near in ranges.chunk_by(|a, b| index.before(b.first).0 <= index.after(a.last)) {
                    let stretch = LineRange { first: near[0].first, last: near[near.len() - 1].last };
                    lines.extend(self.collect(stretch, &wanted, needle, task).await?);
                }
                Ok(lines)
            }
            Self::Sparse(_) => self.collect(whole, &wanted, needle, task).await,
        }
    }

    async fn collect(
        &self,
        range: LineRange,
        wanted: &dyn Fn(u64) -> bool,
        needle: &Needle,
        task: &Task,
    ) -> Result<Lines, Failure> {
        let mut lines = Lines::new();
        let mut keep = |line, raw: &str| {
            if wanted(line) {
                lines.push((line, shown(raw, needle)));
            }
            ControlFlow::Continue(())
        };
        self.scan_for(needle, range, task, &mut keep).await?;
        Ok(lines)
    }
}

async fn scan_file(
    file: &File,
    index: &LineIndex,
    range: LineRange,
    needle: &Needle,
    task: &Task,
    visit: &mut Visit<'_>,
) -> Result<(), Failure> {
    let ((start, line), end) = (index.before(range.first), index.after(range.last));
    let mut splitter = Splitter::new(line, range.first, needle);
    let mut chunks = Chunks::between(file, start, end);
    let mut progress = Progress { done: 0, total: end - start };
    let mut decoder = index.decoder();
    let mut text = String::new();
    let unreadable = |_| Failure::Unreadable(file.name());
    while let Some(chunk) = chunks.next().await? {
        for step in chunk.chunks(STEP_BYTES) {
            decoder
                .push(step, &mut |piece| splitter.push(decoded(piece, &mut text), visit))
                .map_err(unreadable)?;
            if splitter.stopped {
                return Ok(());
            }
            progress.done += step.len() as u64;
            task.pause(progress).await?;
        }
    }
    decoder.finish(&mut |piece| splitter.push(decoded(piece, &mut text), visit)).map_err(unreadable)?;
    splitter.finish(visit);
    Ok(())
}

fn decoded<'a>(piece: Piece<'_>, text: &'a mut String) -> &'a str {
    text.clear();
    piece.append_to(text);
    text
}

fn shown(raw: &str, needle: &Needle) -> String {
    // Colour codes go first, so that none is cut in two.
    let text = display_text(raw);
    if text.len() <= 2 * SHOWN_END_BYTES {
        return text;
    }
    let start = text.floor_char_boundary(SHOWN_END_BYTES);
    let end = text.ceil_char_boundary(text.len() - SHOWN_END_BYTES);
    let Some(spared) = needle.place_to_spare(&text, start, end) else {
        return [&text[..start], &text[end..]].join(CUT);
    };
    // What is spared may reach either end's text, and then nothing is cut on that side.
    let before = if start < spared.start { CUT } else { "" };
    let after = if spared.end < end { CUT } else { "" };
    let middle = &text[spared.start.max(start)..spared.end.min(end)];
    [&text[..start], before, middle, after, &text[end..]].concat()
}

fn text_of(file: usize) -> Result<Rc<Text>, Failure> {
    // The page may still ask about the job before this one.
    with_job(|job| job.texts.get(file).cloned())?.ok_or(Failure::Cancelled)
}

impl Serve for ReadLines {
    async fn serve(self, task: &Task) -> Result<Lines, Failure> {
        text_of(self.file)?.read(&self.ranges, &self.sought, task).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_marked_only_where_it_is_cut() {
        for (before, after, cuts) in [(2100, 2100, 0), (2038, 9000, 1), (9000, 2045, 1), (9000, 9000, 2)] {
            let line = ["x".repeat(before), "NEEDLE unique".to_owned(), "y".repeat(after)].concat();
            let text = shown(&line, &Needle::new("unique"));
            assert_eq!((text.matches(CUT).count(), text.matches("xNEEDLE uniquey").count()), (cuts, 1));
            assert_eq!(text == line, cuts == 0);
        }
    }
}
