//! What to redact.

use firstfault::internal::share::Kind;
use firstfault::report::Finding;
use leptos::prelude::*;

use super::draft::Draft;
use crate::job::Job;
use crate::session::Session;

pub fn choices(draft: Draft) -> AnyView {
    let has_patterns = Session::get().site.get_untracked().has_redaction_patterns;
    let kinds = Kind::AUTOMATIC.into_iter().filter(|&kind| kind != Kind::Site || has_patterns);
    view! {
        <fieldset class="share-kinds">
            <legend>"Redact"</legend>
            {kinds.map(|kind| switch(draft, kind)).collect_view()}
        </fieldset>
        <input
            aria-label="More words to redact"
            placeholder="More words, separated by commas"
            autocomplete="off"
            autocapitalize="none"
            spellcheck="false"
            prop:value=draft.words
            on:input:target=move |event| draft.words.set(event.target().value())
        />
        {own_lines(draft)}
    }
    .into_any()
}

/// It is offered only if the diagnosis shows any.
fn own_lines(draft: Draft) -> Option<impl IntoView> {
    let shows_lines =
        |finding: &Finding| finding.listing.is_some() || finding.next.iter().any(|step| step.diff.is_some());
    untrack(|| Job::get().with_report(|report| report.findings.iter().any(shows_lines))).then(|| {
        view! {
            <label class="share-keep">
                <input
                    type="checkbox"
                    prop:checked=draft.own_lines
                    on:change:target=move |event| draft.own_lines.set(event.target().checked())
                />
                "Include the lines of my own files that the diagnosis shows"
            </label>
        }
    })
}

fn switch(draft: Draft, kind: Kind) -> impl IntoView {
    let count = move || {
        let count =
            draft.with_share(|share| share.replacements.iter().filter(|row| row.kind == kind).count());
        count.filter(|&count| count > 0).map(|count| view! { <span class="share-count">{count}</span> })
    };
    view! {
        <label>
            <input
                type="checkbox"
                prop:checked=move || !draft.keep.get().contains(&kind)
                on:change:target=move |event| draft.redact(&[kind], event.target().checked())
            />
            {kind.name()}
            {count}
        </label>
    }
}
