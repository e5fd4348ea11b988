//! What the sender takes away: the link, the Markdown, files, and places to go.

use firstfault::internal::share::{Kind, Share};
use firstfault_protocol::{Export, Format};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::address;
use super::draft::Draft;
use crate::host;
use crate::session::Session;
use crate::ui::{Copier, External, Icon, count_of, icon};
use crate::worker::Slot;

pub fn outputs(draft: Draft) -> AnyView {
    let session = Session::get();
    let link =
        Signal::derive(move || draft.with_share(|share| share.link.clone()).flatten().unwrap_or_default());
    let markdown =
        Signal::derive(move || draft.with_share(|share| share.markdown.clone()).unwrap_or_default());
    let has_help_desk = Memo::new(move |_| draft.with_share(|share| share.help_desk.is_some()) == Some(true));
    let length = move || match draft.progress.get() {
        Some(progress) => Some(format!("Reading the whole log for names… {}%", progress.percent())),
        None => draft.with_share(|_| count_of(link.get().len() as u64, "character")),
    };
    let homeless = address::base_url(session).is_none().then_some(
        "This copy has no web address. A reader adds the link, from # on, to the address of their own copy.",
    );
    view! {
        <div class="share-outputs">
            <div class="share-heading">
                <label for="share-link">"Link"</label>
                <span>{length}</span>
                {copy_button(draft, link, "Copy link", "button primary")}
            </div>
            <input
                id="share-link"
                data-testid="share-link"
                readonly
                prop:value=link
                on:click:target=|event| event.target().select()
            />
            <p class="share-hint">{homeless}</p>
            <div class="share-heading">
                <label for="share-markdown">"Markdown"</label>
                <span>"for an issue; it includes the link"</span>
                {copy_button(draft, markdown, "Copy Markdown", "button")}
            </div>
            <textarea id="share-markdown" data-testid="share-markdown" readonly prop:value=markdown />
            <div class="share-heading">
                <label for="share-note">"Note"</label>
                <span>"optional, shown as your words"</span>
            </div>
            <input
                id="share-note"
                maxlength=Share::NOTE_CHARS
                autocomplete="off"
                spellcheck="false"
                placeholder="What changed, and what you have tried"
                prop:value=draft.note
                on:input:target=move |event| draft.note.set(event.target().value())
            />
            <div class="share-actions">
                {download(draft, Format::Log, "Whole log, redacted", "redacted.log")}
                {download(draft, Format::Json, "JSON report", "firstfault.json")}
            </div>
            {move || draft.with_share(|share| destinations(draft, session, share))}
            {move || has_help_desk.get().then(|| keep_for_help_desk(draft))}
        </div>
    }
    .into_any()
}

fn copy_button(draft: Draft, text: Signal<String>, label: &'static str, class: &'static str) -> AnyView {
    let copier = Copier::default();
    let copy = move |_| copier.copy(text.get_untracked());
    view! {
        <button class=class aria-live="polite" disabled=draft.stale on:click=copy>
            {move || copier.icon()}
            {move || copier.outcome().unwrap_or(label)}
        </button>
    }
    .into_any()
}

fn download(draft: Draft, format: Format, label: &'static str, name: &'static str) -> AnyView {
    let slot = Slot::new();
    // A file that is being written under older choices must not arrive after they have changed.
    Effect::new(move || {
        draft.redaction();
        slot.cancel();
    });
    let export = move |_| {
        slot.run(Export { format, redaction: untrack(|| draft.redaction()) }, move |done| match done {
            Ok(()) => host::save_export(name),
            Err(failure) => draft.failure.set(Some(failure.to_string())),
        });
    };
    let progress = move || {
        let percent = slot.progress.get()?.percent();
        Some(view! {
            <span>{format!("Redacting… {percent}%")}</span>
            <button class="link" on:click=move |_| slot.cancel()>"Cancel"</button>
        })
    };
    view! {
        <button class="button" title=format!("Download {name}") on:click=export>{icon(Icon::Download)} {label}</button>
        {progress}
    }
    .into_any()
}

/// A group's own help desk cannot look a job up by its stand-ins.
fn keep_for_help_desk(draft: Draft) -> AnyView {
    const NEEDED: [Kind; 2] = [Kind::Jobs, Kind::Hosts];
    view! {
        <label class="share-keep">
            <input
                type="checkbox"
                prop:checked=move || NEEDED.iter().all(|kind| draft.keep.get().contains(kind))
                on:change:target=move |event| draft.redact(&NEEDED, !event.target().checked())
            />
            "Keep the job id and the nodes, so that the help desk can look them up"
        </label>
    }
    .into_any()
}

/// Links to other sites. Each says what it would send, and none is followed without a click.
fn destinations(draft: Draft, session: Session, share: &Share) -> AnyView {
    let help_desk = share.help_desk.clone().map(|desk| {
        let whom = session.site.get().name.unwrap_or_else(|| "the help desk".to_owned());
        let hint = match desk.complete {
            true => format!("Opens a message to {whom}, with the Markdown filled in."),
            false => format!("Copies the Markdown, for you to paste in a message to {whom}."),
        };
        let markdown = (!desk.complete).then(|| share.markdown.clone());
        let copy = move |_| {
            if let Some(markdown) = markdown.clone() {
                spawn_local(async move { drop(host::copy(&markdown).await) });
            }
        };
        view! { <li><External url=desk.url label="Report this" on:click=copy /> <span>{hint}</span></li> }
    });
    let search = share.search.clone().map(|search| {
        view! {
            <li>
                <External url=search.url label="Search for this crash" />
                <span>"Sends only " <code>{search.query}</code> {format!(" to the tracker of {}.", search.library)}</span>
            </li>
        }
    });
    view! { <ul class="share-destinations" inert=draft.stale>{search} {help_desk}</ul> }.into_any()
}
