//! What to redact.

use firstfault::internal::share::Kind;
use leptos::prelude::*;

use super::draft::Draft;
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
    }
    .into_any()
}

fn switch(draft: Draft, kind: Kind) -> impl IntoView {
    let count = move || {
        let count =
            draft.with_share(|share| share.replacements.iter().filter(|row| row.kind == kind).count());
        count.filter(|&count| count > 0).map(|count| view! { <span class="share-count">{count}</span> })
    };
    let toggle = move |redact: bool| {
        draft.keep.update(|keep| {
            keep.retain(|&other| other != kind);
            keep.extend((!redact).then_some(kind));
        });
    };
    view! {
        <label>
            <input
                type="checkbox"
                prop:checked=move || !draft.keep.get().contains(&kind)
                on:change:target=move |event| toggle(event.target().checked())
            />
            {kind.name()}
            {count}
        </label>
    }
}
