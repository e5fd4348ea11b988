//! Below the bar: progress, what went wrong, and notices.

use firstfault_protocol::Progress;
use gloo_file::ObjectUrl;
use leptos::ev;
use leptos::prelude::*;

use crate::browser::{happened_in, keep_until_cleanup, on_window};
use crate::earlier::{LostJob, MergeOffer};
use crate::session::{Attempt, Goal, Session};
use crate::source::Source;
use crate::ui::{Icon, icon, prose, size};

#[component]
pub fn Status() -> impl IntoView {
    let session = Session::get();
    let progress = move || session.progress.get().unwrap_or_default();
    let amount = move || {
        let Progress { done, total } = progress();
        (total > 0).then(|| format!("{} of {}", size(done), size(total)))
    };
    on_window(ev::keydown, move |event| {
        // In a dialog or a search field, Escape has its own meaning.
        if event.key() == "Escape" && !happened_in(event, "dialog, input[type=search]") {
            session.cancel();
        }
    });
    view! {
        <Show when=move || session.progress.get().is_some()>
            <div class="reading" data-testid="progress">
                <span role="status">"Reading the log…"</span>
                <span class="reading-amount">{amount}</span>
                <progress aria-label="Progress" max="100" value=move || progress().percent() />
                <button class="button" title="Cancel (Esc)" on:click=move |_| session.cancel()>"Cancel"</button>
            </div>
        </Show>
        <Alert text=session.site_alert />
        <Alert text=session.alert />
        <Alert text=session.death>
            <KeptInput />
        </Alert>
        <LostJob />
        <MergeOffer />
    }
}

/// Shows `text` until it is dismissed.
#[component]
fn Alert(text: RwSignal<Option<String>>, #[prop(optional)] children: Option<ChildrenFn>) -> impl IntoView {
    move || {
        let message = text.get()?;
        Some(view! {
            <div class="alert" role="alert">
                {icon(Icon::Warning)}
                <p>{prose(&message)} {children.as_ref().map(|children| children())}</p>
                <button class="button quiet" aria-label="Dismiss" on:click=move |_| text.set(None)>
                    {icon(Icon::Close)}
                </button>
            </div>
        })
    }
}

/// After the worker's death: the input is still here, to try again or to save.
#[component]
fn KeptInput() -> impl IntoView {
    let session = Session::get();
    let (attempt, files) = match (session.attempt.get_untracked(), untrack(|| session.tab.on_show())) {
        (Some(attempt), _) => (attempt.clone(), attempt.input.files),
        (None, Some(job)) => {
            (Attempt { input: Source::default(), goal: Goal::MoreOf(job.id) }, job.source.files)
        }
        (None, None) => return view! { " It starts again with the next log." }.into_any(),
    };
    let save = match &files[..] {
        [only] => {
            let url = ObjectUrl::from(only.clone());
            let link = view! { " or " <a href=url.to_string() download=only.name()>"save it"</a> };
            keep_until_cleanup(url);
            Some(link)
        }
        _ => None,
    };
    let again = move |_| session.read(attempt.input.clone(), attempt.goal);
    view! { " Your input is kept: " <button class="link" on:click=again>"try again"</button> {save} "." }
        .into_any()
}
