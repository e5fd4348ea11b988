//! A dump's calls, each with its true state. The recorded one is often out of date.

use super::tree::Value;
use super::{BATCH_END, State, is_collective};
use crate::limits;

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub fields: Value<'a>,
    /// An index into the dump's groups.
    pub group: usize,
    /// Such as `all_reduce` or `send 0->1`.
    pub operation: &'a str,
    /// Each group counts its collectives, and apart from them its sends and receives.
    pub number: u64,
    pub is_collective: bool,
    pub state: State,
}

pub struct Group<'a> {
    /// The same on every rank.
    pub name: &'a str,
    pub description: &'a str,
    /// What this rank's counters call it. Other ranks may use another.
    pub id: Option<u64>,
    /// The last collective that is known to have finished.
    pub finished: u64,
}

#[derive(Default)]
pub struct Entries<'a> {
    /// Oldest first.
    pub all: Vec<Entry<'a>>,
    pub groups: Vec<Group<'a>>,
}

impl<'a> Entries<'a> {
    pub fn of(dump: Value<'a>) -> Self {
        let mut entries = Self::default();
        for fields in dump.field("entries").items().rev().take(limits::DUMP_CALLS) {
            entries.add(fields);
        }
        // A dump may hold only the calls that are not marked as completed.
        let is_only_open = entries.all.iter().all(|entry| entry.state.is_open());
        entries.settle_batches();
        entries.all.reverse();
        for group in 0..entries.groups.len() {
            entries.settle_group(group, dump.field("pg_status"), is_only_open);
        }
        entries
    }

    fn add(&mut self, fields: Value<'a>) {
        let title = short(fields.field("profiling_name"));
        let operation = title.split_once(':').map_or(title, |(_, operation)| operation);
        let is_collective = is_collective(operation);
        let number = fields.field(if is_collective { "collective_seq_id" } else { "p2p_seq_id" }).number();
        let (Some(number), Some(group)) = (number, self.group_of(fields)) else { return };
        let state = match fields.field("state").text() {
            "completed" => State::Finished,
            _ if fields.field("retired").number() == Some(1) => State::Ended,
            "started" => State::Started,
            _ => State::Unfinished,
        };
        self.all.push(Entry { fields, group, operation, number, is_collective, state });
    }

    fn group_of(&mut self, fields: Value<'a>) -> Option<usize> {
        let names = fields.field("process_group");
        let name = short(names.item(0));
        let id = fields.field("pg_id").number();
        if let Some(known) = self.groups.iter().position(|group| group.name == name) {
            // A program that destroys its groups and starts again uses their names again, and counts from 1.
            return (self.groups[known].id == id).then_some(known);
        }
        if self.groups.len() == limits::DUMP_GROUPS {
            return None;
        }
        self.groups.push(Group { name, description: short(names.item(1)), id, finished: 0 });
        Some(self.groups.len() - 1)
    }

    /// Of a batch of collectives only the end stays. Sends and receives stay instead of theirs, with its state.
    /// The entries are still newest first.
    fn settle_batches(&mut self) {
        let (mut kept, mut batch) = (Vec::<Entry>::new(), None::<Entry>);
        let mut has_collectives = false;
        for mut entry in std::mem::take(&mut self.all) {
            let counter = if entry.is_collective { "collective_seq_id" } else { "p2p_seq_id" };
            let is_in = |end: &Entry| {
                end.group == entry.group && end.fields.field(counter).number() == Some(entry.number)
            };
            let is_after_end = kept.last().is_some_and(|last| last.operation == BATCH_END);
            match batch.filter(is_in) {
                _ if entry.operation == BATCH_END => (batch, has_collectives) = (Some(entry), false),
                Some(_) if entry.is_collective && is_after_end => {
                    has_collectives = true;
                    continue;
                }
                Some(end) if !entry.is_collective && !has_collectives => {
                    entry.state = end.state;
                    kept.truncate(kept.len() - usize::from(is_after_end));
                }
                _ => batch = None,
            }
            kept.push(entry);
        }
        // An end whose sends and receives have left the buffer is no collective.
        kept.retain(|entry| entry.operation != BATCH_END || entry.fields.field("is_p2p").number() != Some(1));
        self.all = kept;
    }

    /// A group's collectives finish in order, so one that has finished speaks for all before it.
    fn settle_group(&mut self, group: usize, counters: Value<'a>, is_only_open: bool) {
        let id = self.groups[group].id.map(|id| id.to_string()).unwrap_or_default();
        let counters = counters.lookup(&id, limits::DUMP_GROUPS);
        let completed = counters.field("last_completed_collective").number().unwrap_or(0);
        let is_drained = counters.field("last_enqueued_collective").number() == Some(completed);
        let mut finished = 0;
        // The counters follow sends and receives too, and count a failure as completed.
        let mut are_counters_plain = true;
        for entry in self.all.iter().filter(|entry| entry.group == group) {
            are_counters_plain &=
                entry.fields.field("p2p_seq_id").number().unwrap_or(0) == 0 && entry.state != State::Ended;
            if entry.is_collective && entry.state == State::Finished {
                finished = finished.max(entry.number);
            }
        }
        if are_counters_plain {
            finished = finished.max(completed);
        }
        for entry in self.all.iter_mut().filter(|entry| entry.group == group && entry.state.is_open()) {
            let is_finished = if entry.is_collective {
                entry.number <= finished
            } else {
                // Without its end, only the counters show that a batch has finished.
                let is_passed = entry.number <= completed
                    && entry.fields.field("collective_seq_id").number() != Some(completed);
                is_only_open && (is_drained || is_passed)
            };
            if is_finished {
                entry.state = State::Finished;
            }
        }
        self.groups[group].finished = finished;
    }
}

/// Its text, cut to the length of a name.
pub fn short(value: Value<'_>) -> &str {
    let text = value.text();
    &text[..text.floor_char_boundary(limits::DUMP_NAME_BYTES)]
}
