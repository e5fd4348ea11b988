//! Looks the name of a number up in the packs' progress words.

use rustc_hash::FxHashMap;

use super::{Measure, ProgressWords};

#[derive(Default)]
pub struct Measures(FxHashMap<String, Measure>);

impl Measures {
    pub fn add(&mut self, words: &ProgressWords) {
        for (&measure, names) in words {
            self.0.extend(names.split_whitespace().map(|name| (name.to_owned(), measure)));
        }
    }

    /// `leads` is whether it is the first name in its line.
    pub fn of(&self, name: &str, leads: bool) -> Measure {
        let name = name.to_ascii_lowercase();
        // A whole name may be listed with `_` for what stands between its words.
        let words: Vec<_> =
            name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        match self.0.get(&words.join("_")) {
            Some(Measure::LeadingCounter) => return if leads { Measure::Counter } else { Measure::Ignored },
            Some(&measure) => return measure,
            None => {}
        }
        let known = |word: &&str| self.0.get(word.trim_end_matches(|c: char| c.is_ascii_digit())).copied();
        let is_ratio = name.contains('/') || words.contains(&"per");
        if words.last().and_then(known) == Some(Measure::Counter) {
            let is_qualified = words.iter().rev().nth(1).and_then(known) == Some(Measure::Ignored);
            return if is_ratio || is_qualified { Measure::Ignored } else { Measure::Counter };
        }
        // A single letter means something only on its own.
        let of_words = words.iter().filter(|word| word.len() > 1).filter_map(known);
        match of_words.min() {
            Some(Measure::Clock) if is_ratio => Measure::Ignored,
            Some(Measure::LeadingCounter | Measure::TotalSteps | Measure::TotalEpochs) => Measure::Ignored,
            Some(measure) if measure < Measure::Other => measure,
            _ => Measure::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Measure::*;
    use crate::knowledge::Knowledge;

    #[test]
    fn tells_results_from_settings_and_counters() {
        let knowledge = Knowledge::builtin();
        let names = [
            ("global_step", Counter),
            ("Inner_Iter", Counter),
            ("time per iteration", Ignored),
            ("best epoch", Ignored),
            ("lm loss", Loss),
            ("loss scale", Ignored),
            ("TEMP", State),
            ("Initial residual", Residual),
            ("Total Energy", Energy),
            ("max mem", Memory),
            ("free memory", Ignored),
            ("Time", Ignored),
            ("max_steps", TotalSteps),
            ("salinity", Other),
        ];
        assert_eq!(names.map(|(name, _)| (name, knowledge.tables.measures.of(name, false))), names);
        assert_eq!(knowledge.tables.measures.of("Time", true), Counter);
    }
}
