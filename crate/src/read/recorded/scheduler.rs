//! A line of a scheduler's record: which job it is about, by its columns or by the lines above it.

use std::sync::LazyLock;

use super::{Above, JobId, Keeper, Moment, Recorded};
use crate::evidence::Record;
use crate::knowledge::Software;
use crate::limits;
use crate::pattern::Pattern;
use crate::read::Event;
use crate::text::shown;

const ID_COLUMNS: [&str; 2] = ["JobID", "JobIDRaw"];
/// How Slurm's daemons sign their lines in the system's journal, which has every job of the node.
const DAEMONS: [&str; 3] = [" slurmstepd[", " slurmd[", " slurmctld["];

/// The first line of each command's block, and the one that `seff` adds for a task of an array.
static OPENING: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(concat!(
        r"(?:^|[\s>])(?:(?<array>Array )?Job I[Dd]: (?<id>\d\S*)\s*$|Job <(?<id2>\d[\d\[\]]*)>,",
        r"|JobId=(?<id3>\d\S*)(?: ArrayJobId=(?<number>\d+) ArrayTaskId=(?<task>\d+)(?: |$))?)"
    ))
});
/// What no other column holds: `4411.batch`, `4411_7.0`, `4411+1`.
static MARKED_ID: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::new(r"^\d{3,}(?:[_+]\d+(?:\.\S*|\+)?|\.(?:\d+|[a-z]+\+?|\+))$"));
static ANY_ID: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(r"^\d+(?:[_+.]\S*)?$"));

/// The form of record that a line with these words would be in.
pub fn form_of(event: &Event, raw: &str, record: Option<Record>) -> Option<Keeper> {
    let (text, shows) = (event.words.headline.as_str(), |software| event.rule.shows.contains(&software));
    let is_in_a_block = text.starts_with("State: ")
        || text.starts_with("Job Id: ")
        || text.contains("JobState=")
        || (shows(Software::Pbs) && text.contains(" = "))
        || (shows(Software::Lsf) && event.fact("job").is_none());
    if is_in_a_block {
        Some(Keeper::Summary)
    } else if Record::may_be_table_row(text) || is_from_daemon(event, raw) {
        Some(Keeper::Table)
    } else {
        (record.is_some_and(|record| record != Record::Dmesg) && super::is_in_no_tools_words(event))
            .then_some(Keeper::Summary)
    }
}

fn is_from_daemon(event: &Event, raw: &str) -> bool {
    event.fact("job").is_some() && DAEMONS.iter().any(|daemon| raw.contains(daemon))
}

/// Gives whether the line is in such a block.
pub fn read_summary(row: &mut Recorded, event: &Event, above: Above<'_, '_>) -> bool {
    if read_opening(row, &event.words.headline) {
        return true;
    }
    // `qstat -f` prints the job's whole environment.
    let is_attribute = |raw: &str| raw.starts_with([' ', '\t']) && !raw.contains("Job");
    for (number, raw) in above.filter(|(_, raw)| !is_attribute(raw)).take(limits::SUMMARY_LINES) {
        let known = row.jobs.len();
        let is_first = read_opening(row, raw);
        if row.jobs.len() > known {
            row.cite(number, raw);
        }
        if is_first {
            break;
        }
    }
    !row.jobs.is_empty()
}

/// Adds the ids on a line, and gives whether it is the first of its block.
fn read_opening(row: &mut Recorded, line: &str) -> bool {
    let Some(fields) = OPENING.fields(line) else { return false };
    let fields: Vec<_> = fields.collect();
    let field = |wanted: &str| fields.iter().find(|(name, _)| *name == wanted).map(|(_, value)| *value);
    if let Some((number, task)) = field("number").zip(field("task")) {
        row.jobs.extend(JobId::parse(&format!("{number}_{task}")));
    }
    row.jobs.extend(field("id").and_then(JobId::parse));
    field("array").is_none()
}

/// What is known of the table that the last row was in, so that no line is walked over twice.
#[derive(Default)]
pub struct Table {
    heading: Option<(u64, String)>,
    last_row: u64,
    /// The last row whose ids were not cut short.
    uncut: Option<(u64, String)>,
}

impl Table {
    /// Gives whether the line is in such a table.
    pub fn read(&mut self, row: &mut Recorded, event: &Event, raw: &str, above: Above<'_, '_>) -> bool {
        if is_from_daemon(event, raw) {
            row.jobs.extend(event.fact("job").and_then(JobId::parse));
            return true;
        }
        // A program's own table may have a state too.
        let is_slurms = event.rule.shows.contains(&Software::Slurm);
        self.catch_up(above, is_slurms);
        let heading = self.heading.as_ref().map(|(_, line)| line.as_str());
        let raw = shown(raw);
        let text = if heading.is_some() { &raw } else { event.words.headline.as_str() };
        let (own, (ids, is_guess)) = (cells(text), id_cells(text, heading));
        for id in ids {
            self.read_id(row, id);
        }
        if is_guess {
            row.could_be.extend(own.iter().filter(|cell| ANY_ID.is_match(cell)).map(|&cell| cell.into()));
        }
        if let Some((number, heading)) = &self.heading {
            row.cite(*number, heading);
            if cells(heading).contains(&"End") {
                row.time =
                    own.iter().filter_map(|cell| Moment::date_in(cell)).max_by_key(|time| time.seconds(0));
            }
        }
        let has_exit_code = own.iter().any(|cell| Record::is_exit_code(cell));
        is_slurms || heading.is_some() || (has_exit_code && !row.jobs.is_empty())
    }

    /// Takes in the lines since the last row that was read.
    fn catch_up(&mut self, above: Above<'_, '_>, is_slurms: bool) {
        let is_title = |cell: &&str| ID_COLUMNS.contains(cell) || (is_slurms && *cell == "State");
        let (known, mut rows) = (std::mem::take(self), Vec::new());
        for (number, line) in above.take(limits::RECORD_LINES) {
            self.last_row = self.last_row.max(number + 1);
            let line = shown(line);
            if (line.contains("JobID") || line.contains("State")) && cells(&line).iter().any(is_title) {
                self.heading = Some((number, line.into_owned()));
                break;
            } else if Record::may_be_table_row(&line) {
                rows.push((number, line));
            } else if !line.contains("---") && !line.trim().is_empty() {
                break;
            }
            if number == known.last_row {
                (self.heading, self.uncut) = (known.heading, known.uncut);
                break;
            }
        }
        let heading = self.heading.as_ref().map(|(_, line)| line.as_str());
        let is_uncut = |line: &str| id_cells(line, heading).0.iter().all(|cell| cut_start(cell).is_none());
        if let Some((number, line)) = rows.into_iter().find(|(_, line)| is_uncut(line)) {
            self.uncut = Some((number, line.into_owned()));
        }
    }

    /// A step's job is on a line above, but a cut id may as well be that of a later task of the array.
    fn read_id(&self, row: &mut Recorded, cell: &str) {
        let Some(start) = cut_start(cell) else { return row.jobs.extend(JobId::parse(cell)) };
        row.could_be.push(cell.into());
        if let Some((number, line)) = &self.uncut
            && let Some(whole) = cells(line).into_iter().find(|other| other.starts_with(start))
        {
            row.jobs.extend(JobId::parse(whole));
            row.cite(*number, line);
        }
    }
}

/// `sacct` cuts a cell that is too long, and ends it in `+`. This is what is left, if that may be less than the id.
fn cut_start(cell: &str) -> Option<&str> {
    cell.strip_suffix('+').filter(|start| !start.contains('.'))
}

fn cells(line: &str) -> Vec<&str> {
    if line.contains('|') {
        line.split('|').map(|cell| cell.trim().rsplit(' ').next().unwrap_or_default()).collect()
    } else {
        line.split_whitespace().collect()
    }
}

/// A row's ids, and whether it is a guess which cells those are.
fn id_cells<'a>(line: &'a str, heading: Option<&str>) -> (Vec<&'a str>, bool) {
    let own = cells(line);
    let at = |column: usize| own.get(column).copied().filter(|cell| ANY_ID.is_match(cell));
    let marked = || own.iter().copied().find(|cell| MARKED_ID.is_match(cell));
    let Some(heading) = heading else {
        return (Vec::from_iter(at(0).filter(|first| first.len() > 2).or_else(marked).or(at(0))), true);
    };
    let (titles, mut ids, mut is_guess) = (cells(heading), Vec::new(), false);
    let offset = |cell: &str, line: &str| cell.as_ptr().addr() - line.as_ptr().addr();
    let end_of = |column: usize| offset(titles[column], heading) + titles[column].len();
    for column in ID_COLUMNS.iter().filter_map(|name| titles.iter().position(|title| title == name)) {
        ids.extend(if column == 0 || heading.contains('|') {
            at(column)
        } else if heading.contains("  ") && line.contains("  ") {
            // A step leaves some columns blank, and a name may have spaces.
            let under = end_of(column - 1)..end_of(column);
            own.iter().copied().rfind(|cell| under.contains(&offset(cell, line)) && ANY_ID.is_match(cell))
        } else if own.len() == titles.len() {
            at(column)
        } else {
            // The padding was lost on the way.
            is_guess = true;
            marked().or(at(column))
        });
    }
    (ids, is_guess)
}
