//! The rows of a table whose heading names a user, a host or a job, as `sacct`, `squeue`, `ps` and `top` print.

use std::ops::Range;

use super::{Found, hosts, jobs};
use crate::share::redact::kind::Shape;
use crate::share::redact::vocabulary::is_common;
use crate::share::redact::word::{is_number, words};

const SHORTEST_HEADING: usize = 12;
const LONGEST_HEADING: usize = 400;

/// The table that is being read, if any.
#[derive(Default)]
pub struct Columns {
    columns: Vec<Column>,
    /// Fields are between bars, as with `sacct -P`, and not under their headings.
    has_bars: bool,
    /// The width of what stands before the table on each line, such as a time or a rank.
    margin: usize,
}

struct Column {
    title: Range<usize>,
    holds: Option<Shape>,
}

impl Columns {
    /// Takes the next line, and gives its private fields if it is a row.
    pub fn read(&mut self, line: &str) -> Vec<Found> {
        // A container's log holds each line in JSON.
        let line = if line.starts_with('{') { line.split("\\n\"").next().unwrap_or(line) } else { line };
        if let Some(table) = Self::headed_by(line) {
            *self = table;
            return Vec::new();
        }
        let mut found = Vec::new();
        if self.columns.is_empty() {
            return found;
        }
        let fields = fields(line, self.margin, self.has_bars);
        let is_full = fields.len() == self.columns.len();
        let is_row = if self.has_bars { is_full } else { fields.len() * 2 >= self.columns.len() };
        if !is_row || !line.bytes().skip(self.margin).any(|byte| byte.is_ascii_digit() || byte == b'-') {
            self.columns.clear();
            return found;
        }
        for (index, column) in self.columns.iter().enumerate() {
            let is_under =
                |field: &&Range<usize>| field.start == column.title.start || field.end == column.title.end;
            let field = if is_full { fields.get(index) } else { fields.iter().find(is_under) };
            if let Some((field, shape)) = field.zip(column.holds) {
                add(line, field, shape, &mut found);
            }
        }
        found
    }

    fn headed_by(line: &str) -> Option<Self> {
        // A heading has none of these, so the last one is in its margin. Nearly every line fails the next test.
        let in_margin =
            line.bytes().rposition(|byte| matches!(byte, b'0'..=b'9' | b'=' | b':' | b',' | b'"'));
        let margin = match in_margin {
            Some(at) if line[at..].starts_with('"') => at + 1,
            Some(at) => at + line[at..].find(' ')?,
            None => 0,
        };
        if !(SHORTEST_HEADING..=LONGEST_HEADING).contains(&(line.len() - margin)) {
            return None;
        }
        let has_bars = line[margin..].contains('|');
        let titles = fields(line, margin, has_bars);
        let is_title = |title: &Range<usize>| !line[title.clone()].starts_with(char::is_lowercase);
        let columns =
            titles.iter().map(|title| Column { title: title.clone(), holds: holds(&line[title.clone()]) });
        let columns: Vec<_> = columns.collect();
        let is_heading = columns.len() >= 3
            && columns.iter().any(|column| column.holds.is_some())
            && titles.iter().filter(|title| is_title(title)).count() * 3 >= titles.len() * 2;
        is_heading.then_some(Self { columns, has_bars, margin })
    }
}

fn holds(title: &str) -> Option<Shape> {
    match title.to_ascii_lowercase().as_str() {
        "user" | "username" | "owner" | "uid" => Some(Shape::User),
        "account" | "project" | "group" => Some(Shape::Project),
        "jobid" | "job-id" | "job_id" | "jobidraw" => Some(Shape::Job),
        "node" | "nodelist" | "nodelist(reason)" | "host" | "hostname" | "hostnames" | "host_name"
        | "exec_host" | "from_host" | "cluster" => Some(Shape::Host),
        _ => None,
    }
}

fn fields(line: &str, mut start: usize, has_bars: bool) -> Vec<Range<usize>> {
    let pieces = line
        .get(start..)
        .unwrap_or_default()
        .split(|c| if has_bars { c == '|' } else { c == ' ' || c == '\t' })
        .map(|piece| {
            let at = start + piece.len() - piece.trim_start().len();
            start += piece.len() + 1;
            at..at + piece.trim().len()
        });
    pieces.filter(|field| has_bars || !field.is_empty()).collect()
}

fn add(line: &str, field: &Range<usize>, shape: Shape, found: &mut Vec<Found>) {
    let mut within = words(&line[..field.end]).skip_while(|word| word.start < field.start);
    if shape == Shape::Job {
        if let Some(id) = within.next() {
            jobs::job(id, found);
        }
        return;
    }
    let Some(name) = within.find(|word| !is_number(word.text())) else { return };
    if !name.text().starts_with(char::is_alphabetic) || is_common(name.text()) || name.before().ends_with('(')
    {
        return;
    }
    if shape == Shape::Host {
        hosts::list(name, found);
    } else {
        found.push(Found::sure(name.range(), shape));
    }
}
