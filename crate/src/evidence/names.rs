//! The names of files that are given one after another, and need not differ.

use std::collections::BTreeMap;

use crate::pasted::Pasted;
use crate::text::base_name;

const COPY_WORDS: [&str; 5] = ["copy", "of", "bak", "orig", "txt"];

/// The names, with each repeat numbered: `stdout`, `2nd stdout`. The number comes first, since a name's end may
/// tell the rank.
pub fn distinct_names(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = BTreeMap::new();
    let distinct = |name: String| {
        let count: &mut u32 = seen.entry(name.clone()).or_default();
        *count += 1;
        let ending = match (*count % 10, *count % 100) {
            (_, 11..=13) => "th",
            (1, _) => "st",
            (2, _) => "nd",
            (3, _) => "rd",
            _ => "th",
        };
        if *count == 1 { name } else { format!("{count}{ending} {name}") }
    };
    names.map(distinct).collect()
}

/// What the files of a folder or an archive are sorted by, so that `rank.9` comes before `rank.10`.
pub fn order_of(path: &str) -> String {
    let mut key = String::new();
    for run in path.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let text = String::from_utf8_lossy(run);
        key += &if run[0].is_ascii_digit() { format!("{text:0>12}") } else { text.replace('/', "\0") };
    }
    key
}

/// Whether a file of this `name` may be left out for an `other` that holds all of its lines. Two ranks may print the
/// same, and a name may tell the rank, so it must be pasted text or be named as a copy.
pub fn may_give_way(name: &str, other: &str) -> bool {
    let folders = [name, other].map(|path| &path[..path.len() - base_name(path).len()]);
    let are_apart = folders[0] != folders[1] && !folders.contains(&"");
    Pasted::is_name(name) || (!are_apart && original_words(name) == original_words(other))
}

/// The words of a file's name, less those that copying adds: `job (1).out`, `job-copy.out`, `job.out.bak`.
fn original_words(path: &str) -> Vec<&str> {
    let is_added =
        |word: &str| word.starts_with('(') || COPY_WORDS.iter().any(|known| word.eq_ignore_ascii_case(known));
    base_name(path)
        .split([' ', '.', '-', '_', '~'])
        .filter(|word| !word.is_empty() && !is_added(word))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_only_the_repeats() {
        let names = distinct_names(["err"].into_iter().chain(["out"; 22]).map(str::to_owned));
        assert_eq!(names[..4], ["err", "out", "2nd out", "3rd out"]);
        assert_eq!([&names[11], &names[21]], ["11th out", "21st out"]);
    }

    #[test]
    fn only_pasted_text_and_plain_copies_give_way() {
        for copy in
            ["job.out", "run/job.out", "job-copy.out", "job (1).out", "Copy of job.out", "job.out.bak"]
        {
            assert!(may_give_way("job.out", copy) && may_give_way(copy, "job.out"), "{copy}");
        }
        assert!(may_give_way("pasted text", "job.out") && may_give_way("sacct output", "job.out"));
        for (name, other) in [
            ("out.9", "run/out.10"),
            ("a/stdout", "b/stdout"),
            ("rsl.error.0003", "rsl.out.0003"),
            ("out.3", "pasted text"),
        ] {
            assert!(!may_give_way(name, other), "{name}");
        }
    }
}
