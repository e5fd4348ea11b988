//! Which lines the viewer lists, as numbered [`Row`]s. Its size follows the number of runs, not of lines.

use firstfault_protocol::{LineRange, Stretch};

/// One row of the viewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Row {
    Line(u64),
    /// A match that has only been counted so far. It is somewhere near this line.
    Unlisted(u64),
    /// Lines that are hidden until asked for.
    Folded(LineRange),
    /// Lines that are not to be had.
    Absent(LineRange),
}

impl Row {
    /// The first line that it stands for.
    pub fn line(self) -> u64 {
        match self {
            Self::Line(line) | Self::Unlisted(line) => line,
            Self::Folded(range) | Self::Absent(range) => range.first,
        }
    }
}

/// A gap, or a run of lines, by its first row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Run {
    index: u64,
    count: u64,
    first: Row,
    last_line: u64,
}

/// The rows of one file, counted from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rows {
    runs: Vec<Run>,
    count: u64,
}

impl Rows {
    /// One row for each match, with no sign of what lies between.
    pub fn of_matches(stretches: &[Stretch]) -> Self {
        let mut rows = Self::default();
        for &stretch in stretches {
            let LineRange { first, last } = stretch.lines;
            let first = if stretch.is_whole() { Row::Line(first) } else { Row::Unlisted(first) };
            rows.push(first, last, stretch.matches);
        }
        rows
    }

    /// A file of `lines` lines, of which those `held` can be shown and those `wanted` are.
    pub fn with_gaps(lines: u64, held: &[LineRange], wanted: &[LineRange]) -> Self {
        let mut rows = Self::default();
        for &range in held {
            rows.fill_until(range.first, Row::Absent);
            let overlapping = &wanted[wanted.partition_point(|want| want.last < range.first)..];
            for want in overlapping.iter().take_while(|want| want.first <= range.last) {
                let shown = LineRange { first: want.first.max(range.first), last: want.last.min(range.last) };
                rows.fill_until(shown.first, Row::Folded);
                rows.push(Row::Line(shown.first), shown.last, shown.count());
            }
            rows.fill_until(range.last + 1, Row::Folded);
        }
        rows.fill_until(lines + 1, Row::Absent);
        rows
    }

    fn fill_until(&mut self, line: u64, gap: fn(LineRange) -> Row) {
        let first = self.runs.last().map_or(1, |run| run.last_line + 1);
        if first < line {
            self.push(gap(LineRange { first, last: line - 1 }), line - 1, 1);
        }
    }

    fn push(&mut self, first: Row, last_line: u64, count: u64) {
        self.runs.push(Run { index: self.count, count, first, last_line });
        self.count += count;
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn get(&self, index: u64) -> Option<Row> {
        let run = self.runs[..self.runs.partition_point(|run| run.index <= index)].last()?;
        (index < self.count).then(|| match run.first {
            Row::Line(line) => Row::Line(line + index - run.index),
            Row::Unlisted(line) => {
                Row::Unlisted(line + (index - run.index) * (run.last_line - line) / (run.count - 1))
            }
            gap => gap,
        })
    }

    /// The row that stands for `line`, or else the next, or else the last.
    pub fn index_of(&self, line: u64) -> u64 {
        match self.runs.get(self.runs.partition_point(|run| run.last_line < line)) {
            Some(&Run { index, first: Row::Line(first), .. }) => index + line.saturating_sub(first),
            Some(&Run { index, count, first: Row::Unlisted(first), last_line }) => {
                index + (line.saturating_sub(first) * (count - 1)).div_ceil(last_line - first)
            }
            Some(gap) => gap.index,
            None => self.count.saturating_sub(1),
        }
    }

    pub fn shows(&self, line: u64) -> bool {
        self.get(self.index_of(line)) == Some(Row::Line(line))
    }

    /// Whether it shows `line`, or has only counted the matches there.
    pub fn may_show(&self, line: u64) -> bool {
        let run = self.runs.get(self.runs.partition_point(|run| run.last_line < line));
        run.is_some_and(|run| matches!(run.first, Row::Line(first) | Row::Unlisted(first) if first <= line))
    }
}

/// Sorts `ranges` and joins those that touch, or that a single line parts: a gap would take that row anyway.
pub fn joined(mut ranges: Vec<LineRange>) -> Vec<LineRange> {
    ranges.sort_unstable();
    ranges.dedup_by(|next, kept| {
        let touches = next.first <= kept.last.saturating_add(2);
        if touches {
            kept.last = kept.last.max(next.last);
        }
        touches
    });
    ranges
}

#[cfg(test)]
mod tests {
    use super::Row::{Absent, Folded, Line, Unlisted};
    use super::*;

    fn ranges(pairs: &[(u64, u64)]) -> Vec<LineRange> {
        pairs.iter().map(|&pair| pair.into()).collect()
    }

    fn stretch(first: u64, last: u64, matches: u64) -> Stretch {
        Stretch { lines: LineRange { first, last }, matches }
    }

    #[test]
    fn counted_matches_are_spread_over_their_stretch() {
        let rows = Rows::of_matches(&[stretch(2, 2, 1), stretch(10, 20, 4), stretch(30, 30, 1)]);
        let listed: Vec<Row> = (0..99).map_while(|index| rows.get(index)).collect();
        assert_eq!(listed, [Line(2), Unlisted(10), Unlisted(13), Unlisted(16), Unlisted(20), Line(30)]);
        assert!((0..).zip(listed).all(|(index, row)| rows.index_of(row.line()) == index));
        assert_eq!([9, 14, 21].map(|line| rows.may_show(line)), [false, true, false]);
        assert!(!rows.shows(13));
    }

    #[test]
    fn tells_folded_lines_from_absent_ones() {
        let rows = Rows::with_gaps(30, &ranges(&[(5, 12), (20, 21)]), &ranges(&[(1, 6), (12, 20)]));
        let gap = |first, last| LineRange { first, last };
        let listed: Vec<Row> = (0..99).map_while(|index| rows.get(index)).collect();
        let first_run = [Absent(gap(1, 4)), Line(5), Line(6), Folded(gap(7, 11)), Line(12)];
        assert_eq!(listed[..5], first_run);
        assert_eq!(listed[5..], [Absent(gap(13, 19)), Line(20), Folded(gap(21, 21)), Absent(gap(22, 30))]);
        assert_eq!([6, 9, 20, 99].map(|line| rows.index_of(line)), [2, 3, 6, 8]);
    }

    #[test]
    fn a_hidden_line_leads_to_the_next_shown() {
        let rows = Rows::of_matches(&[stretch(3, 4, 2), stretch(20_000_000, 20_000_001, 2)]);
        assert_eq!((rows.count(), rows.index_of(9), rows.shows(9), rows.shows(4)), (4, 2, false, true));
    }

    #[test]
    fn joins_ranges_that_nearly_touch() {
        assert_eq!(joined(ranges(&[(9, 9), (1, 5), (2, 3), (7, 7), (20, 21)])), ranges(&[(1, 9), (20, 21)]));
    }
}
