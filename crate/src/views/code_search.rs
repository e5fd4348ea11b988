//! Looks signals, exit statuses, GPU errors and Xids up, by number or by the words that logs print for them.

use super::codes::{gpu_error_row, signal_row, status_row, xid_row};
use super::figure::{Layout, Row, Section};
use crate::knowledge::{Code, Knowledge};
use crate::read::gpu_codes::error_in;
use crate::text::Order;

/// Words around a code that say nothing of which it is.
const FILLERS: [&str; 6] = ["code", "with", "core", "dumped", "returned", "process"];
/// Every status that a process can exit with, and those that stand for a signal.
const STATUSES: std::ops::RangeInclusive<i64> = -64..=320;

/// A row, and what else it goes by.
struct Entry {
    row: Row,
    aliases: String,
}

/// Every code that has all the words of `query`. A number must be the code's own.
pub fn codes_named(query: &str, knowledge: &Knowledge) -> Vec<Section> {
    let tables = &knowledge.tables;
    if let Some(error) = error_in(query, knowledge) {
        return vec![Section::list("CUDA and HIP errors", Layout::Table, vec![gpu_error_row(&error)])];
    }
    let words = words_of(query);
    if words.is_empty() && !query.is_empty() {
        return Vec::new();
    }
    let plain = |row| Entry { row, aliases: String::new() };
    let mut statuses = numbers(&tables.exit_statuses);
    // Any status can be looked up, though only the usual ones are listed.
    let asked = words.iter().find_map(|word| word.parse().ok());
    statuses.extend(asked.filter(|status| STATUSES.contains(status) && !statuses.contains(status)));
    let mut errors: Vec<_> = tables.gpu_errors.iter().collect();
    errors.order_by(|error| error.number);
    let signals = tables.signals.iter().map(|it| Entry { row: signal_row(it), aliases: it.words.join(" ") });
    let errors = errors.into_iter().map(|it| Entry { row: gpu_error_row(it), aliases: it.names.join(" ") });
    let xids = numbers(&tables.xids).into_iter().map(|number| xid_row(number, knowledge));
    let all: [(_, Vec<_>); 4] = [
        ("Signals", signals.collect()),
        ("Exit statuses", statuses.into_iter().map(|status| plain(status_row(status, knowledge))).collect()),
        ("CUDA and HIP errors", errors.collect()),
        ("NVIDIA Xids", xids.map(plain).collect()),
    ];
    let mut sections = Vec::new();
    for (heading, entries) in all {
        let rows: Vec<_> =
            entries.into_iter().filter(|it| it.has(&words, heading)).map(|it| it.row).collect();
        if !rows.is_empty() {
            sections.push(Section::list(heading, Layout::Table, rows));
        }
    }
    sections
}

fn numbers(codes: &[Code]) -> Vec<i64> {
    codes.iter().flat_map(|code| &code.numbers).copied().collect()
}

fn words_of(query: &str) -> Vec<String> {
    let is_number = |text: &str| text.parse::<u8>().is_ok();
    // Slurm's accounting gives `status:signal`.
    let query = match query.split_once(':') {
        Some((status, "0")) if is_number(status) => format!("exit {status}"),
        Some((status, signal)) if is_number(status) && is_number(signal) => format!("signal {signal}"),
        _ => query.to_ascii_lowercase().replace("exitcode", "exit ").replace("exited", "exit "),
    };
    let words = query.split(|c: char| !(c.is_alphanumeric() || c == '-' || c == '_'));
    words.filter(|word| !word.is_empty() && !FILLERS.contains(word)).map(str::to_owned).collect()
}

impl Entry {
    fn has(&self, words: &[String], heading: &str) -> bool {
        let Row { lead, badge, name, detail, .. } = &self.row;
        let own_numbers = format!("{lead} {badge}");
        let text = [lead, name, detail, &self.aliases].map(String::as_str).join(" ").to_ascii_lowercase();
        let is_numbered = words.iter().any(|word| word.parse::<i64>().is_ok());
        // Beside a number, a word says which kind of code is meant.
        let kind = format!("{heading} {lead} {name} {}", self.aliases).to_ascii_lowercase();
        words.iter().all(|word| match word.parse::<i64>() {
            Ok(_) => own_numbers.split(' ').any(|own| own == word),
            Err(_) => kind.contains(word) || (!is_numbered && text.contains(word)),
        })
    }
}
