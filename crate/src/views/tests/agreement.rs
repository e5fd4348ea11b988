//! Every picture of every case, held to its finding and to the log's own text.
//!
//! `FIRSTFAULT_CASES` may name another folder of cases to check in place of the project's.

use std::fs;
use std::path::{Path, PathBuf};

use super::*;
use crate::Site;
use crate::report::{Address, Rank, RankSet, Role, Span, StackKind};
use crate::text::parse::{after, amount, hex};
use crate::trail::Trail;

/// One case, and what has been found wrong with its views.
struct Check<'a> {
    analysis: &'a Analysis,
    report: &'a Report,
    /// Each file's lines.
    files: Vec<Vec<String>>,
    wrong: Vec<String>,
    /// The layouts that it has met.
    seen: Vec<Layout>,
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The text files of the case that has this label.
fn files_of(label: &Path) -> Vec<(String, Vec<u8>)> {
    let folder = label.with_extension("");
    let paths = if folder.is_dir() { sorted_entries(&folder) } else { vec![label.with_extension("log")] };
    let read = |path: &PathBuf| Some((path.file_name()?.to_str()?.to_owned(), fs::read(path).ok()?));
    paths.iter().filter_map(read).filter(|(_, bytes)| !bytes.starts_with(b"\x7fELF")).collect()
}

fn all_rows(rows: &[Row]) -> Vec<&Row> {
    rows.iter().flat_map(|row| [row].into_iter().chain(all_rows(&row.children))).collect()
}

fn cells(section: &Section) -> Vec<&Cell> {
    let Figure::Grid(groups) = &section.figure else { return Vec::new() };
    groups.iter().flat_map(|group| &group.cells).collect()
}

/// The whole numbers in `text`, which may have commas and signs.
fn numbers(text: &str) -> Vec<i64> {
    text.split(' ').filter_map(|word| word.replace(',', "").parse().ok()).collect()
}

#[test]
fn every_picture_agrees_with_its_finding() {
    let other_folder = std::env::var("FIRSTFAULT_CASES").ok();
    let labels = sorted_entries(Path::new(other_folder.as_deref().unwrap_or(CASES)));
    let (mut wrong, mut seen) = (Vec::new(), Vec::new());
    for label in labels.iter().filter(|path| path.extension().is_some_and(|ending| ending == "json")) {
        let files = files_of(label);
        let analysis = analyse_files(&files);
        let report = analysis.report();
        let lines = |bytes: &[u8]| String::from_utf8_lossy(bytes).split('\n').map(str::to_owned).collect();
        let files = files.iter().map(|(_, bytes)| lines(bytes)).collect();
        let mut check =
            Check { analysis: &analysis, report: &report, files, wrong: Vec::new(), seen: Vec::new() };
        for (index, finding) in report.findings.iter().enumerate() {
            check.finding(finding, index == 0, &views(&analysis, &report, Some(index)));
        }
        check.plots(&sections_of(&analysis, Topic::Progress));
        wrong.extend(check.wrong.iter().map(|what| format!("{}: {what}", label.display())));
        seen.extend(check.seen);
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    let expected =
        [Layout::Frames, Layout::Tree, Layout::Regions, Layout::Numbered, Layout::Lattice, Layout::Scale];
    assert!(other_folder.is_some() || expected.iter().all(|layout| seen.contains(layout)));
}

impl Check<'_> {
    fn that(&mut self, holds: bool, what: impl FnOnce() -> String) {
        if !holds {
            self.wrong.push(what());
        }
    }

    /// The job's own views are the same beside every finding, so only the first checks them.
    fn finding(&mut self, finding: &Finding, is_first: bool, views: &[View]) {
        self.spans_exist(finding.evidence.iter().chain(&finding.place_evidence).copied());
        for view in views {
            for section in &view.sections {
                self.seen.push(section.layout);
                let of_rows = all_rows(section.rows()).into_iter().filter_map(|row| row.line);
                let of_cells = cells(section).into_iter().filter_map(|cell| cell.line);
                self.spans_exist(of_rows.chain(of_cells).chain(section.evidence.iter().copied()));
            }
            let of_layout = |layout| view.sections.iter().filter(move |section| section.layout == layout);
            match view.topic {
                Topic::Stack => self.stacks(finding, &view.sections),
                Topic::Ranks if is_first => {
                    if let [legend, grid, ..] = &view.sections[..] {
                        self.grid(legend, grid);
                    }
                    if let Some(tree) = of_layout(Layout::Tree).next() {
                        self.tree(tree);
                    }
                }
                Topic::Memory => {
                    self.blocks(finding, &of_layout(Layout::Scale).collect::<Vec<_>>());
                    if let Some(map) = of_layout(Layout::Regions).next() {
                        self.map(finding, map);
                    }
                }
                Topic::Gpu => self.gpu(finding, &view.sections),
                _ => {}
            }
        }
    }

    /// Each plot is true to its series, and leads to lines that exist.
    fn plots(&mut self, sections: &[Section]) {
        self.wrong.extend(plots::disagreements(&self.report.progress, sections));
        for series in &self.report.progress {
            self.seen.push(Layout::Plot);
            self.spans_exist(series.points.iter().map(|point| Span::line(series.file, point.line)));
            self.spans_exist(series.marks.iter().map(|mark| mark.evidence));
        }
    }

    fn spans_exist(&mut self, spans: impl Iterator<Item = Span>) {
        for span in spans {
            let lines = self.report.files.get(span.file).map_or(0, |file| file.lines);
            let exists = 1 <= span.first_line && span.first_line <= span.last_line && span.last_line <= lines;
            self.that(exists, || format!("{span:?} is not in the log"));
        }
    }

    fn text(&self, span: Span) -> &[String] {
        self.files[span.file].get(span.first_line as usize - 1..span.last_line as usize).unwrap_or_default()
    }

    /// Every frame has one row, which leads to the frame's line.
    fn stacks(&mut self, finding: &Finding, sections: &[Section]) {
        let stacks = finding.stacks.iter().filter(|stack| !stack.frames.is_empty());
        let logged: Vec<_> =
            stacks.flat_map(|stack| &stack.frames).map(|frame| frame.location.evidence).collect();
        let rows = sections.iter().flat_map(|section| all_rows(section.rows()));
        let drawn: Vec<_> = rows.filter(|row| !row.folded).map(|row| row.line).collect();
        self.that(drawn == logged && !drawn.contains(&None), || format!("the stacks of {}", finding.title));
    }

    fn grid(&mut self, legend: &Section, grid: &Section) {
        let cells = cells(grid);
        let size = numbers(&legend.heading)[0];
        if size > 10_000 {
            return;
        }
        self.that(size == cells.len() as i64, || format!("{} cells under {}", cells.len(), legend.heading));
        let with_tone = |tone: Tone| {
            let mut ranks = RankSet::default();
            for rank in cells.iter().filter(|cell| cell.tone == tone).filter_map(|cell| cell.rank) {
                ranks.insert(rank);
            }
            ranks
        };
        for row in legend.rows() {
            let drawn = ranks::describe(&with_tone(row.tone));
            self.that(drawn == (row.name.clone(), row.detail.clone()), || format!("{drawn:?} for {row:?}"));
        }
        let culprits = self.report.primary().map(|finding| finding.ranks.clone()).unwrap_or_default();
        self.that(with_tone(Tone::Fault) == culprits, || format!("the culprits are {culprits}"));
        let mut failed = RankSet::default();
        for finding in self.report.findings.iter().filter(|finding| finding.role != Role::Noise) {
            failed.merge(&finding.ranks);
            failed.merge(&finding.reported_by);
            let has_its_rank = finding.rank.is_none_or(|rank| finding.ranks.contains(rank));
            self.that(has_its_rank, || format!("the rank of {} is not among its ranks", finding.title));
        }
        let hollow = with_tone(Tone::Absent);
        let is_split = !hollow.meets(&failed) && hollow.len() + failed.len() == cells.len() as u64;
        self.that(is_split, || format!("{failed} failed, and {hollow} are hollow"));
        for cell in cells.iter().filter(|cell| cell.tone != Tone::Absent) {
            let leads_to_lines = cell.line.is_some() || self.has_lines_of(cell.rank);
            self.that(leads_to_lines, || format!("{} leads nowhere", cell.title));
        }
    }

    fn has_lines_of(&self, rank: Option<Rank>) -> bool {
        let trail = Trail::new(self.analysis, self.report, &Site::default(), rank, None);
        self.files.iter().enumerate().any(|(file, lines)| {
            let mut sieve = trail.sieve(file, &lines.join("\n"));
            (1..).zip(lines).any(|(number, line)| sieve.keeps(number, line))
        })
    }

    /// The first fault is in it, or the caption says that stacks were left out.
    fn tree(&mut self, tree: &Section) {
        let Some(primary) = self.report.primary() else { return };
        let has_own_stack = primary.stacks.first().is_some_and(|stack| stack.kind == StackKind::Fault);
        let is_marked = all_rows(tree.rows()).iter().any(|row| row.badge.starts_with("first fault"));
        if has_own_stack && primary.reported_by.is_empty() && !tree.caption.contains("leaves out") {
            self.that(is_marked, || "the tree lacks the first fault".to_owned());
        }
    }

    /// The first picture is on the side, and of the size, that the title gives. A GPU's are as the checker printed.
    fn blocks(&mut self, finding: &Finding, pictures: &[&Section]) {
        let Some(first) = pictures.first() else { return };
        if let Some(size) = after(&finding.title, " a block of ", amount) {
            let is_before = |text: &str| text.contains("before the start");
            let agrees = numbers(&first.heading).last() == Some(&(size as i64))
                && is_before(&first.heading) == is_before(&finding.title);
            self.that(agrees, || format!("{} is drawn as {}", finding.title, first.heading));
        }
        for picture in pictures {
            let Figure::Scale(bars) = &picture.figure else { continue };
            let [block, access] = &bars[..] else { panic!("{bars:?}") };
            let is_outside = access.end <= block.start + 1 || access.start + 1 >= block.end;
            let says_outside =
                ["before the start", "past the end"].iter().any(|it| picture.heading.contains(it));
            let is_wide_underrun = picture.heading.contains("before the start") && access.start < block.start;
            self.that(!says_outside || is_outside || is_wide_underrun, || format!("{bars:?}"));
            if let Some(offset) = self.printed_offset(picture.evidence[0]) {
                let drawn = numbers(access.label.split_once("offset").unwrap().1);
                let holds_it = (drawn[0]..=drawn[drawn.len() - 1]).contains(&offset);
                self.that(holds_it, || format!("offset {offset} is not in {}", access.label));
            }
        }
    }

    /// The distance from the allocation to the address, in a GPU checker's report that starts at `span`.
    fn printed_offset(&self, span: Span) -> Option<i64> {
        let lines = self.files[span.file].iter().skip(span.first_line as usize).take(4);
        let text = lines.map(String::as_str).collect::<String>();
        let address = after(&text, "Access to ", hex).or_else(|| after(&text, "Address ", hex))?;
        Some(address.wrapping_sub(after(&text, "allocation at ", hex)?).cast_signed())
    }

    /// An address is pinned on a mapping exactly when one of that mapping's rows in the log holds it.
    fn map(&mut self, finding: &Finding, map: &Section) {
        let mut pinned = Vec::new();
        for row in map.rows().iter().filter(|row| !row.folded) {
            let lines = row.line.map_or(&[][..], |span| self.text(span));
            let words = lines.iter().flat_map(|line| line.split(' ').filter_map(|word| word.split_once('-')));
            let bound = |text| u64::from_str_radix(text, 16).ok();
            let ranges: Vec<_> = words.filter_map(|(start, end)| Some(bound(start)?..bound(end)?)).collect();
            for address in row.children.iter().filter_map(|pin| Address::parse(&pin.lead)) {
                let is_mapped = ranges.iter().any(|range| range.contains(&address.0));
                self.that(is_mapped == (row.tone != Tone::Absent), || {
                    format!("{address} is on {}", row.lead)
                });
                pinned.push(address);
            }
        }
        self.that(finding.address.is_none_or(|address| pinned.contains(&address)), || "no pin".to_owned());
    }

    fn gpu(&mut self, finding: &Finding, sections: &[Section]) {
        let rows = || sections.iter().flat_map(Section::rows);
        let kernel = rows().find(|row| row.lead == "Kernel").map(|row| &row.name);
        self.that(kernel == finding.kernel.as_ref(), || format!("{kernel:?} is not the kernel"));
        let last = rows().find(|row| row.lead == "last");
        self.that(last.is_none_or(|row| Some(&row.name) == kernel), || format!("{last:?} is not {kernel:?}"));
        if let Some((pid, line)) = finding.pid.zip(last.and_then(|row| row.line)) {
            let traced = self.text(line).last().and_then(|line| after(line, "pid:", amount));
            self.that(traced.is_none_or(|it| it == u64::from(pid.0)), || {
                format!("the trace is of {traced:?}")
            });
        }
        for lattice in sections.iter().filter(|section| section.layout == Layout::Lattice) {
            let solid = faulted(lattice).len() as u64;
            self.that((1..=finding.count).contains(&solid), || {
                format!("{solid} cells in {}", lattice.heading)
            });
            let counts = numbers(&lattice.caption);
            let has_count = counts.last().is_none_or(|&count| count as u64 == finding.count);
            self.that(has_count, || format!("{} reports, and: {}", finding.count, lattice.caption));
        }
    }
}
