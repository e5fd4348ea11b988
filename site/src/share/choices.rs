//! What to redact.

use firstfault::internal::share::Kind;
use firstfault::report::{FileRole, Finding};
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
        {extras(draft)}
    }
    .into_any()
}

/// What is shared only on request. Each is offered only if the diagnosis has any.
fn extras(draft: Draft) -> Vec<AnyView> {
    let report = &Job::get().diagnosis.get_untracked().report;
    let shows_lines =
        |finding: &Finding| finding.listing.is_some() || finding.next.iter().any(|step| step.diff.is_some());
    let quotes_own =
        report.changes.iter().flat_map(|change| &change.citations).any(|it| it.role != FileRole::Log);
    let mut extras = Vec::new();
    if quotes_own || report.findings.iter().any(shows_lines) {
        extras.push(extra(draft.own_lines, "Include the lines of my own files that the diagnosis shows"));
    }
    if report.comparison.is_some() {
        extras.push(extra(draft.good_run, "Include the comparison with the good run"));
    }
    extras
}

fn extra(is_shared: RwSignal<bool>, label: &'static str) -> AnyView {
    view! {
        <label class="share-keep">
            <input
                type="checkbox"
                prop:checked=is_shared
                on:change:target=move |event| is_shared.set(event.target().checked())
            />
            {label}
        </label>
    }
    .into_any()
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
