//! Counts any number of matching lines in bounded memory.

use firstfault_protocol::{LineRange, Stretch};

/// Gathers lines into stretches. When there are too many, it joins those that share a cell of an ever wider grid.
pub struct Tally {
    pub stretches: Vec<Stretch>,
    most: usize,
    cell_lines: u64,
}

impl Tally {
    /// It keeps at `most` this many stretches.
    pub fn new(most: usize) -> Self {
        Self { stretches: Vec::new(), most, cell_lines: 1 }
    }

    /// Adds a line that follows all the others.
    pub fn add(&mut self, line: u64) {
        let next = Stretch { lines: LineRange { first: line, last: line }, matches: 1 };
        if !self.stretches.last_mut().is_some_and(|last| join(last, next, self.cell_lines)) {
            self.stretches.push(next);
        }
        while self.stretches.len() > self.most {
            self.cell_lines *= 2;
            self.stretches.dedup_by(|next, kept| join(kept, *next, self.cell_lines));
        }
    }
}

/// Makes `next` part of `kept`, if the two are one run of lines or meet in one cell.
fn join(kept: &mut Stretch, next: Stretch, cell_lines: u64) -> bool {
    let is_one_run = kept.is_whole() && next.is_whole() && kept.lines.last + 1 == next.lines.first;
    let joins = is_one_run || kept.lines.last / cell_lines == next.lines.first / cell_lines;
    if joins {
        kept.lines.last = next.lines.last;
        kept.matches += next.matches;
    }
    joins
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(most: usize, lines: &[u64]) -> Vec<Stretch> {
        let mut tally = Tally::new(most);
        for &line in lines {
            tally.add(line);
        }
        tally.stretches
    }

    #[test]
    fn a_few_runs_are_kept_as_they_are() {
        let runs = LineRange::runs([1, 2, 3, 7, 9, 10]);
        let expected: Vec<_> = runs.iter().map(|&lines| Stretch { lines, matches: lines.count() }).collect();
        assert_eq!(tally(3, &[1, 2, 3, 7, 9, 10]), expected);
    }

    #[test]
    fn many_runs_are_all_counted_in_few_stretches() {
        let lines: Vec<u64> = (1..50_000).filter(|line| line % 4 == 1 || line % 1000 < 20).collect();
        let stretches = tally(100, &lines);
        assert!((40..=100).contains(&stretches.len()));
        let mut rest = &lines[..];
        for stretch in stretches {
            let own = rest.split_off(..stretch.matches as usize).unwrap();
            assert_eq!(stretch.lines, (own[0], own[own.len() - 1]).into());
        }
        assert_eq!(rest, [0; 0]);
    }
}
