//! Tells the reader of a link whose verdict it is, and what the link lacks.

use firstfault::internal::share::LeftOut;
use leptos::prelude::*;

use crate::job::Job;
use crate::ui::{Icon, count_of, icon, prose};

/// The first releases' links do not say what was replaced.
const MAY_BE_REDACTED: &str = "Private details may have been replaced with made-up ones.";

/// Nothing, unless the job came from a link.
#[component]
pub fn LinkNotice() -> impl IntoView {
    let job = Job::get();
    move || {
        let link = job.diagnosis.get().link.clone()?;
        let note = Some(link.view.note).filter(|note| !note.is_empty());
        let note = note.map(|note| view! { <blockquote><span>"The sender wrote"</span> {note}</blockquote> });
        let redaction = link.replaced.map_or(MAY_BE_REDACTED.to_owned(), |replaced| replaced.notice());
        let dissent = link.dissent.map(|title| {
            view! {
                <p>
                    {icon(Icon::Warning)}
                    <span>"From these lines alone, as redacted, this copy of firstfault would say: " {prose(&title)} "."</span>
                </p>
            }
        });
        Some(view! {
            <section class="from-link" aria-label="Shared link" data-testid="from-link">
                <p>{icon(Icon::Share)} <span><strong>"Shared with you. "</strong> {extent(link.left_out)} " " {redaction}</span></p>
                {dissent}
                {note}
            </section>
        })
    }
}

fn extent(left_out: LeftOut) -> String {
    let counts = [(left_out.lines, "line"), (left_out.files, "file"), (left_out.findings, "lesser finding")];
    let mut parts: Vec<_> =
        counts.iter().filter(|(count, _)| *count > 0).map(|&(count, noun)| count_of(count, noun)).collect();
    if left_out.shortened > 0 {
        parts.push(format!("part of {}", count_of(left_out.shortened, "long line")));
    }
    let lacking = match parts.split_last() {
        None => return "The link holds the whole log.".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    };
    format!("The verdict and its counts come from the sender's whole log; the link leaves out {lacking}.")
}
