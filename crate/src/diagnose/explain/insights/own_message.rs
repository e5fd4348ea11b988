//! The application's own words just before it stopped.

use super::{Remark, Statement, Subject};
use crate::text::code;

pub fn remarks(subject: &Subject<'_>) -> Vec<Remark> {
    // What stands above a record's row is its heading, or another row.
    if subject.event().recorded.is_some() {
        return Vec::new();
    }
    let last_words = subject.event().surroundings.as_ref().and_then(|around| around.last_words.first());
    let (true, Some(quote)) = (subject.case.gives_no_reason(), last_words) else { return Vec::new() };
    let note = Statement::new(
        "last-words",
        "The last thing printed before it was {quote}.",
        &[("quote", &code(quote.words()))],
    );
    vec![Remark::Note(note.possible(&[subject.line(quote.line)]))]
}
