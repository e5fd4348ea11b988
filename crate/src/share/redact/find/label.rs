//! A word as the label of what follows it: `USER=x`, `Job ID: 7`, `on node x`, `--password x`.

use crate::share::redact::vocabulary::{ORDINARY, is_common, parts};
use crate::share::redact::word::{Word, is_number};

pub struct Labelled<'a> {
    pub label: Word<'a>,
    /// The label's last noun, in lower case: `job` for `SLURM_JOB_ID`, `JobId` and `Job ID`.
    pub noun: String,
    /// `label=value`, `"label": "value"`, `--label value` or `label ..... value`, and not a sentence.
    pub is_assigned: bool,
}

impl<'a> Labelled<'a> {
    pub fn at(label: Word<'a>) -> Option<Self> {
        if !label.text().starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            return None;
        }
        let gap = label.gap().trim_start_matches(['"', '\'', ')', ']', ' ', '\t']);
        let is_assigned = gap.starts_with(['=', ':']) && !gap.starts_with("::") && !gap.starts_with("==")
            || gap.starts_with("...")
            || label.gap().starts_with(' ') && label.before().ends_with('-') && !gap.starts_with('-');
        let is_spaced = !label.in_path()
            && label.gap().trim_start_matches(')').starts_with([' ', '\t'])
            && gap.trim_matches(['<', '(', '[', '#', '*', '`']).is_empty();
        (is_assigned || is_spaced).then(|| Self { label, noun: noun(label), is_assigned })
    }

    /// The word after the label, unless that starts a path or an option.
    pub fn value(&self) -> Option<Word<'a>> {
        self.label.next().filter(|value| !value.before().ends_with(['/', '-', '.', '$']))
    }

    /// The value, if it is assigned and is a name. `host: Connection refused` gives none.
    pub fn name(&self) -> Option<Word<'a>> {
        if !self.is_assigned {
            return None;
        }
        let value = self.value()?;
        let is_alone = !value.after().starts_with(' ')
            || value.next().is_none_or(|next| next.gap().starts_with([':', '=']))
            || self.label.gap().starts_with('=');
        // In `User: Host: x` the first has no value.
        let is_next_label =
            value.after().starts_with('=') || value.after().starts_with(": ") && is_common(value.text());
        let text = value.text();
        let is_name =
            !ORDINARY.has(text) && !text.split('.').all(is_number) && (is_alone || !is_common(text));
        (is_name && !is_next_label).then_some(value)
    }

    /// The value, if it is no word that a sentence would go on with.
    pub fn strange_word(&self) -> Option<Word<'a>> {
        self.value().filter(|value| {
            let text = value.text();
            text.starts_with(char::is_lowercase)
                && !parts(text).all(is_common)
                && !value.after().starts_with('(')
        })
    }
}

fn noun(label: Word) -> String {
    let earlier = std::iter::once_with(|| label.previous().map_or("", |word| word.text()));
    for part in parts(label.text()).rev().flat_map(humps_from_last).chain(earlier) {
        let mut noun = part.to_ascii_lowercase();
        if !matches!(noun.as_str(), "uid" | "gid" | "euid" | "apid" | "logname") {
            let bare = ["id", "name", "names", "list"].iter().find_map(|suffix| noun.strip_suffix(suffix));
            noun.truncate(bare.unwrap_or(&noun).len());
        }
        if !noun.is_empty() && noun != "s" {
            return noun;
        }
    }
    String::new()
}

/// `Token` and `access` for `accessToken`.
fn humps_from_last(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
        let start = text.as_bytes().windows(2).rposition(is_hump).map_or(0, |at| at + 1);
        let last;
        (text, last) = text.split_at(start);
        (!last.is_empty()).then_some(last)
    })
}
