//! Names each number of a line by the words before it: `loss = 0.5`, `'lr': 1e-4`, `Epoch [3/10]`.

use std::hash::Hasher;

use super::numbers::Number;
use super::readings::{Column, Label, Readings};
use crate::knowledge::{Measure, Measures};
use crate::text::KeyHasher;

const NAME_WORDS: usize = 4;
/// These stand between a name and its number.
const FILLERS: [&str; 10] =
    ["number", "tensor", "array", "np.float32", "np.float64", "is", "was", "of", "no.", "No."];
/// These belong to the number before.
const UNITS: [&str; 19] = [
    "s", "sec", "secs", "seconds", "ms", "us", "ns", "ps", "fs", "min", "K", "eV", "Ry", "Ha", "MB", "GB",
    "MiB", "GiB", "kB",
];
const STATISTICS: [&str; 5] = ["min", "max", "mean", "avg", "average"];
/// A logger puts the number of a line after such a file's name.
const SOURCES: [&str; 6] = ["py", "c", "cc", "cpp", "cu", "hpp"];
/// These go with a percentage of the whole run.
const DONE: [&str; 5] = ["done", "complete", "completed", "progress", "finished"];

/// Appends the column of each of `numbers`, which are in `line` from `start` on.
pub fn read(
    line: &str,
    start: usize,
    numbers: &[Number],
    readings: &mut Readings,
    measures: &Measures,
    columns: &mut Vec<Option<usize>>,
) {
    // A column is known by all the words up to the line's first number, and those just before its own.
    let (mut from, mut head, mut nameless) = (start, 0, 0);
    for (index, number) in numbers.iter().enumerate() {
        let words = &line[from..number.bytes.start];
        from = number.bytes.end;
        let mut hasher = KeyHasher::default();
        hasher.write_u64(head);
        for letter in words.bytes().filter(u8::is_ascii_alphabetic) {
            hasher.write_u64(u64::from(letter));
        }
        if index == 0 {
            head = hasher.finish();
        }
        // Two bars are told apart by their lengths.
        hasher.write_u64(number.total.map_or(0, f64::to_bits));
        hasher.write_u64(u64::from(index == 0));
        let make = || column(words, &line[start..numbers[0].bytes.start], number, index, line, measures);
        let mut found = readings.column(hasher.finish(), &make);
        if columns.contains(&Some(found)) {
            nameless += 1;
            hasher.write_u64(nameless);
            found = readings.column(hasher.finish(), &make);
        }
        columns.push(Some(found));
    }
}

/// `head` is the line's words before its first number.
fn column(words: &str, head: &str, number: &Number, index: usize, line: &str, measures: &Measures) -> Column {
    let (phrase, unit) = phrase_in(words, index == 0);
    let start = phrase.rmatch_indices(' ').nth(NAME_WORDS - 1).map_or(0, |(at, _)| at + 1);
    let name = &phrase[start..];
    let mut column = Column::new(name, measures.of(phrase, index == 0), Label::Named);
    if index > 0 && STATISTICS.contains(&name) {
        // As in `Courant Number mean: 0.2 max: 0.9`.
        let first = phrase_in(head, true).0;
        if let Some(stem) = STATISTICS.iter().find_map(|word| without_last_word(first, word)) {
            let name = format!("{stem}{name}");
            column = Column::new(&name, measures.of(&name, false), Label::Named);
        }
    } else if let Some(subject) = subject_in(head) {
        column.name = format!("{name} ({subject})");
    }
    if words.ends_with(':') && name.rsplit_once('.').is_some_and(|(_, ending)| SOURCES.contains(&ending)) {
        column.measure = Measure::Ignored;
    }
    column.total = number.total;
    column.unit =
        [number.unit(line), unit].into_iter().find(|it| UNITS.contains(it)).unwrap_or("").to_owned();
    let last_word = name.rsplit(' ').next().unwrap_or_default();
    let is_done = |word: &str| DONE.iter().any(|done| word.eq_ignore_ascii_case(done));
    let next_word = line[number.bytes.end..].split_ascii_whitespace().next().unwrap_or_default();
    if number.unit(line) == "%" {
        column.measure = Measure::Ignored;
        if is_done(last_word) || is_done(next_word.trim_end_matches([',', '.'])) {
            column = Column { total: Some(100.0), ..Column::new("percent", Measure::Counter, Label::Named) };
        }
    } else if column.measure == Measure::Counter {
        column.name = last_word.to_owned();
    } else if column.measure == Measure::Other && number.total.is_some() {
        // The word before `3/20` may as well be a name or a key.
        let is_word = last_word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
        let (name, label) = match last_word {
            "" => ("step", Label::Named),
            _ => (if is_word { last_word } else { "item" }, Label::Items),
        };
        column = Column { total: number.total, ..Column::new(name, Measure::Counter, label) };
    } else if name.is_empty() && index == 0 && number.is_whole {
        column = Column::new("step", Measure::Counter, Label::Leading);
    } else if name.is_empty() {
        column.measure = Measure::Ignored;
    }
    column
}

/// The phrase that `words` end in, and any unit in brackets after it.
fn phrase_in(words: &str, is_first: bool) -> (&str, &str) {
    let is_glue = |c: char| " \t=:#'\"([{~<>".contains(c);
    let mut name = words.trim_end_matches(is_glue);
    while let Some(shorter) = FILLERS.iter().find_map(|filler| without_last_word(name, filler)) {
        name = shorter.trim_end_matches(is_glue);
    }
    let mut unit = "";
    if let Some((before, inside)) = name.strip_suffix(')').and_then(|name| name.rsplit_once('(')) {
        (name, unit) = (before.trim_ascii_end(), inside);
    }
    // As in `max|u|`.
    let has_bars = name
        .strip_suffix('|')
        .is_some_and(|rest| rest.trim_end_matches('|').ends_with(char::is_alphanumeric));
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || " _-./".contains(c) || (has_bars && c == '|');
    let whole = name;
    let (before, rest) = name.split_at(name.trim_end_matches(is_in_name).len());
    // Redaction would not know a piece of an address or a path, so none is part of a name.
    let is_cut = before.ends_with(|c: char| c.is_alphabetic() || "@\\~".contains(c));
    name = if is_cut { rest.trim_start_matches(|c| c != ' ') } else { rest };
    let is_path = |word: &&str| word.len() > 1 && (word.starts_with('/') || word.matches('/').count() > 1);
    if let Some(path) = name.rsplit(' ').find(is_path) {
        name = name.rsplit_once(path).map_or(name, |(_, after)| after);
    }
    for separator in ["  ", " - ", ". ", "/ ", " | "] {
        name = name.rsplit_once(separator).map_or(name, |(_, last)| last);
    }
    if !is_first && name.len() == whole.len() {
        name = name.trim_ascii_start();
        name = name.split_once(' ').filter(|(first, _)| UNITS.contains(first)).map_or(name, |(_, rest)| rest);
    }
    (name.trim_matches(|c: char| !c.is_ascii_alphanumeric() && c != '|'), unit)
}

fn without_last_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.strip_suffix(word).filter(|rest| !rest.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_'))
}

/// The `Ux` of `Solving for Ux, residual`.
fn subject_in(words: &str) -> Option<&str> {
    let (subject, _) = words.split_once(" for ")?.1.split_once(',')?;
    (!subject.contains(' ')).then_some(subject)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_the_words_just_before_a_number() {
        let names = [
            ("{'loss': ", "loss"),
            (" [====>...] - val_loss: ", "val_loss"),
            (" | lm loss: tensor(", "lm loss"),
            ("  TEMP(K) =  ", "TEMP"),
            (" s total energy is ", "total energy"),
            ("Epoch [", "Epoch"),
            (" ada@lab.example loss = ", "loss"),
            (" in /scratch/ada/wing mean loss = ", "mean loss"),
            (" train/loss = ", "train/loss"),
            ("|██   | ", ""),
        ];
        assert_eq!(names.map(|(words, _)| (words, phrase_in(words, false).0)), names);
    }
}
