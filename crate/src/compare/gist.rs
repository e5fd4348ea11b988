//! What a row says as a whole. It is worked out once, since a long row may have a thousand hunks.

use super::numbers::unit;
use super::sample::Row;
use super::token::Sort;
use super::words::{BEGINNINGS, HARDWARE, LAUNCHERS, MEMBERS, TIMINGS, VERSIONS, any_in, split};

pub struct Gist {
    pub names_hardware: bool,
    pub names_timing: bool,
    pub names_member: bool,
    pub names_beginning: bool,
    pub names_launcher: bool,
    pub has_clock: bool,
    pub has_date: bool,
    /// Whether it has degrees and watts, as a row of `nvidia-smi` does.
    pub is_of_sensors: bool,
    /// The first token with a word for a version.
    pub version_word: Option<usize>,
    /// The first token after an `=`.
    pub first_set: Option<usize>,
}

impl Gist {
    pub fn of(row: &Row) -> Self {
        let (mut words, mut version_word) = (Vec::new(), None);
        for at in 0..row.tokens.len() {
            let known = words.len();
            split(row.token(at), &mut words);
            if version_word.is_none() && any_in(VERSIONS, &words[known..]) {
                version_word = Some(at);
            }
        }
        let has = |sort: Sort| row.tokens.iter().any(|token| token.sort == sort);
        let has_unit = |symbol: &str| {
            (0..row.tokens.len()).any(|at| {
                row.tokens[at].sort == Sort::Number && unit(row.token(at)).eq_ignore_ascii_case(symbol)
            })
        };
        Self {
            names_hardware: any_in(HARDWARE, &words),
            names_timing: any_in(TIMINGS, &words),
            names_member: any_in(MEMBERS, &words),
            names_beginning: any_in(BEGINNINGS, &words),
            names_launcher: any_in(LAUNCHERS, &words),
            has_clock: has(Sort::Clock),
            has_date: has(Sort::Date),
            is_of_sensors: has_unit("C") && has_unit("W"),
            version_word,
            first_set: (1..row.tokens.len()).find(|&at| row.gap_before(at).contains('=')),
        }
    }
}
