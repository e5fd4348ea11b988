//! Finds the CUDA or HIP error that a line gives by its name or its text.

use std::sync::{Arc, LazyLock};

use super::scan::Triggers;
use crate::knowledge::{GpuError, Knowledge};
use crate::pattern::Pattern;
use crate::text::cut;

/// How the errors' names start.
pub const PREFIXES: [&str; 4] = ["cudaError", "hipError", "CUDA_ERROR_", "HIP_ERROR_"];

static MENTIONS_GPU: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::new(r"(?i:cuda|gpu|rocm|thrust)|\b(?:hip|HIP)(?:\b|[A-Z_])|\bcu[A-Z]"));

/// The error that `text` names or quotes.
pub fn error_in(text: &str, knowledge: &Knowledge) -> Option<Arc<GpuError>> {
    error_among(text, knowledge, &mut (0..knowledge.tables.gpu_errors.len()))
}

/// The same, where it can quote only the errors with these indices.
pub fn error_among(
    text: &str,
    knowledge: &Knowledge,
    quotable: &mut dyn Iterator<Item = usize>,
) -> Option<Arc<GpuError>> {
    let errors = &knowledge.tables.gpu_errors;
    if let Some(name) = name_in(text)
        && let Some(error) = errors.iter().find(|error| error.names.iter().any(|known| known == name))
    {
        return Some(error.clone());
    }
    let is_quoted = |error: &GpuError| error.texts.iter().any(|known| text.contains(in_any_case(known)));
    quotable
        .map(|index| &errors[index])
        .find(|error| is_quoted(error) && (!error.common || MENTIONS_GPU.is_match(text)))
        .cloned()
}

/// The errors' texts, each with its error's index.
pub fn texts_of(knowledge: &Knowledge) -> Triggers {
    let errors = knowledge.tables.gpu_errors.iter().enumerate();
    Triggers::new(
        errors.flat_map(|(index, error)| error.texts.iter().map(move |text| (in_any_case(text), index))),
    )
}

/// An error's text without its first letter, which may be a capital.
pub fn in_any_case(text: &str) -> &str {
    &text[1..]
}

/// What follows the prefix of an error's name, whether or not the error is known.
pub fn name_in(text: &str) -> Option<&str> {
    let rests = PREFIXES.iter().flat_map(|prefix| {
        let after = |text| Some(cut(text, prefix)?.1);
        std::iter::successors(after(text), move |&rest| after(rest))
    });
    let mut names =
        rests.filter_map(|rest| rest.split(|c: char| !(c.is_ascii_alphanumeric() || c == '_')).next());
    names.find(|name| {
        name.starts_with(|c: char| c.is_ascii_uppercase())
            && !matches!(*name, "String" | "Check" | "CHECK" | "Name")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_text_of_an_error_can_be_searched_for() {
        let knowledge = Knowledge::builtin();
        let texts = texts_of(&knowledge);
        for (index, error) in knowledge.tables.gpu_errors.iter().enumerate() {
            for text in &error.texts {
                assert!(texts.ids_in(text).contains(&index), "{text}");
            }
        }
    }
}
