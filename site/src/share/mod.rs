//! Sharing: the dialog that makes a link, and what a reader of one sees.
//!
//! A [`Draft`](draft::Draft) holds the sender's choices and what the worker made of them.

mod address;
mod choices;
mod draft;
mod outputs;
mod preview;
mod reader;
mod view_state;

use leptos::prelude::*;

use crate::session::Session;
use crate::ui::{Dialog, Icon, icon};
pub use address::{base_url, follow_links};
pub use draft::Choices;
use draft::Draft;
pub use reader::LinkNotice;

const SITE_FAILED: &str = "site.toml could not be read, so any patterns that this site hides are not applied. Read \
                           the preview with care.";

/// The Share button and its dialog.
#[component]
pub fn ShareButton(
    /// Those of the job on show.
    choices: Choices,
) -> impl IntoView {
    let open = RwSignal::new(false);
    let draft = Draft::new(open, choices);
    let failure =
        move || draft.failure.get().map(|why| view! { <p class="share-failure" role="alert">{why}</p> });
    let session = Session::get();
    let warnings = move || {
        let of_site = session.site_failed.get().then(|| SITE_FAILED.to_owned());
        let all =
            of_site.into_iter().chain(draft.with_share(|share| share.warnings.clone()).unwrap_or_default());
        all.map(|text| view! { <p class="share-warning" role="status">{icon(Icon::Warning)} {text}</p> })
            .collect_view()
    };
    view! {
        <button class="button primary" on:click=move |_| open.set(true)>{icon(Icon::Share)} "Share"</button>
        <Dialog open title="Share this diagnosis">
            <p class="dialog-lead">
                "Nothing is uploaded: the link itself holds the lines shown here. "
                <strong>"Anyone who has the link can read them, and function and file names stay in."</strong>
            </p>
            {failure}
            {warnings}
            <div class="share" aria-busy=move || draft.stale.get().to_string()>
                {outputs::outputs(draft)}
                <div class="share-check">{choices::choices(draft)} {preview::preview(draft)}</div>
            </div>
        </Dialog>
    }
}
