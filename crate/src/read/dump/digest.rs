//! Writes the few lines that stand for a dump. `docs/flight-recorder.md` shows them, and `lines` reads them.

use super::MARK;
use super::entries::{Entries, Entry, Group, short};
use super::tree::Value;
use crate::limits;
use crate::report::Rank;
use crate::text::counted;

const NANOSECONDS: u64 = 1_000_000_000;
/// How many tensors of a call are measured, and how many dimensions of each.
const TENSORS: usize = 1024;
const DIMENSIONS: usize = 16;

struct Digest {
    label: String,
    text: String,
}

pub fn of(dump: Value<'_>, rank: Option<Rank>) -> String {
    let entries = Entries::of(dump);
    let label = rank.map(|rank| format!("[rank{rank}]: ")).unwrap_or_default();
    let mut digest = Digest { label, text: String::new() };
    digest.heading(&entries.all);
    digest.groups(&entries.groups, dump.field("pg_config"));
    digest.counters(&entries.groups, dump.field("pg_status"));
    let oldest_open = entries.all.iter().position(|entry| entry.state.is_open());
    for index in worth_showing(&entries) {
        let entry = &entries.all[index];
        digest.call(entry, &entries.groups[entry.group]);
        if Some(index) == oldest_open || index + 1 == entries.all.len() {
            digest.frames(entry.fields.field("frames"));
        }
    }
    digest.text
}

/// The oldest open calls and the latest others; and of each group, the two collectives where it stands, and its last.
fn worth_showing(entries: &Entries<'_>) -> Vec<usize> {
    let all = &entries.all;
    let places = |is_open| (0..all.len()).filter(move |&at| all[at].state.is_open() == is_open);
    let mut shown: Vec<_> = places(true).take(limits::DUMP_OPEN_CALLS).collect();
    shown.extend(places(false).rev().take(limits::DUMP_PAST_CALLS));
    for group in 0..entries.groups.len() {
        let is_its = |&at: &usize| all[at].group == group && all[at].is_collective;
        shown.extend(
            [places(true).find(is_its), places(true).rfind(is_its), places(false).rfind(is_its)]
                .iter()
                .flatten(),
        );
    }
    (0..all.len()).filter(|at| shown.contains(at) || at + 1 == all.len()).collect()
}

impl Digest {
    fn line(&mut self, start: &str, text: &str) {
        self.text.extend([&self.label, start]);
        self.text.extend(text.chars().map(|c| if c.is_control() { ' ' } else { c }));
        self.text.push('\n');
    }

    fn heading(&mut self, all: &[Entry<'_>]) {
        let open = all.iter().filter(|entry| entry.state.is_open()).count();
        let mut text = format!("dump of {}, {open} unfinished", counted(all.len() as u64, "call"));
        if let Some(last) = all.last() {
            let number = |name| last.fields.field(name).number().unwrap_or(0);
            let (time, patience) = (number("time_created_ns") / NANOSECONDS, number("timeout_ms") / 1000);
            text += &format!(", the last at {time} s, with a limit of {patience} s");
        }
        self.line(MARK, &text);
    }

    fn groups(&mut self, groups: &[Group<'_>], config: Value<'_>) {
        let world = Group { name: "0", description: "default_pg", id: Some(0), finished: 0 };
        let unused_world = groups.iter().all(|group| group.name != world.name).then_some(&world);
        for Group { name, description, id, finished } in unused_world.into_iter().chain(groups) {
            let listed = |name| config.lookup(name, limits::DUMP_CALLS).field("ranks").text();
            // Gloo lists only its latest group, nameless and numbered from 0. The job has at least those ranks.
            let ranks =
                if *name == world.name && listed(name).is_empty() { listed("") } else { listed(name) };
            let mut text = format!("group {} ({})", word(name), word(description));
            if let Some(id) = id {
                text += &format!(", id {id}");
            }
            if *finished > 0 {
                text += &format!(", finished up to #{finished}");
            }
            if let Some(ranks) = in_runs(ranks) {
                text += &format!(", members {ranks}");
            }
            self.line(MARK, &text);
        }
    }

    /// They are all that is left of the groups whose calls are not in the buffer.
    fn counters(&mut self, groups: &[Group<'_>], counters: Value<'_>) {
        let mut text = String::new();
        for (id, counters) in counters.pairs().take(limits::DUMP_GROUPS) {
            if let (Ok(id), Some(last)) = (id.parse(), counters.field("last_enqueued_collective").number())
                && groups.iter().all(|group| group.id != Some(id))
            {
                text += &format!(" {id}=#{last}");
            }
        }
        if !text.is_empty() {
            self.line(MARK, &format!("last calls in other groups, by id:{text}"));
        }
    }

    fn call(&mut self, entry: &Entry<'_>, group: &Group<'_>) {
        let Entry { operation, number, state, fields, .. } = entry;
        let mut text = format!("{} {operation} #{number} in group {}", state.word(), word(group.name));
        let sizes = fields.field("input_sizes");
        if sizes.items().len() > 0 {
            let extents = |shape| Value::items(shape).take(DIMENSIONS).filter_map(Value::number);
            let values = sizes.items().take(TENSORS).map(|shape| extents(shape).fold(1, u64::saturating_mul));
            let shape: Vec<_> = extents(sizes.item(0)).map(|extent| extent.to_string()).collect();
            text += &format!(
                ", on {} {} as [{}]{}",
                values.fold(0, u64::saturating_add),
                word(short(fields.field("input_dtypes").item(0))),
                shape.join(", "),
                if sizes.items().len() > 1 { " and more" } else { "" }
            );
        }
        self.line(MARK, &text);
    }

    /// Innermost first, as faulthandler prints them.
    fn frames(&mut self, frames: Value<'_>) {
        let is_python = |frame: &Value| short(frame.field("filename")).ends_with(".py");
        for frame in frames.items().take(limits::FRAMES).filter(is_python).take(limits::DUMP_FRAMES) {
            let (file, name) = (short(frame.field("filename")), short(frame.field("name")));
            let line = frame.field("line").number().unwrap_or(0);
            self.line("  ", &format!("File \"{file}\", line {line} in {name}"));
        }
    }
}

/// `text` as one word, which no punctuation of a line can be taken for.
fn word(text: &str) -> String {
    if text.is_empty() { "?".to_owned() } else { text.replace([' ', ',', '(', ')', '#'], "_") }
}

/// `[0, 1, 2, 8, 16, 24]` as `0-2 8-24/8`. `None` if it is empty or too scattered for a line.
fn in_runs(list: &str) -> Option<String> {
    let numbers =
        list.get(..list.len().min(limits::DUMP_MEMBERS_BYTES))?.strip_prefix('[')?.strip_suffix(']')?;
    let ranks: Vec<u32> = numbers.split(',').map(|rank| rank.trim().parse().ok()).collect::<Option<_>>()?;
    let (mut runs, mut rest) = (Vec::new(), &ranks[..]);
    while let [first, more @ ..] = rest {
        let step = more.first().map_or(0, |second| second.saturating_sub(*first));
        let steps =
            rest.windows(2).take_while(|pair| step > 0 && pair[0].checked_add(step) == Some(pair[1])).count();
        let steps = if step > 1 && steps == 1 { 0 } else { steps };
        runs.push(match (steps, step) {
            (0, _) => first.to_string(),
            (_, 1) => format!("{first}-{}", rest[steps]),
            _ => format!("{first}-{}/{step}", rest[steps]),
        });
        rest = &rest[steps + 1..];
    }
    Some(runs.join(" ")).filter(|text| text.len() <= limits::DUMP_RUNS_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writes_members_in_runs() {
        assert_eq!(in_runs("[0, 1, 2, 8, 16, 24]").unwrap(), "0-2 8-24/8");
        assert_eq!(in_runs("[0, 4, 5, 9, 3]").unwrap(), "0 4-5 9 3");
        assert_eq!(in_runs("[]"), None);
    }
}
