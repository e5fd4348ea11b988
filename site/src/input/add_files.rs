//! Joins more files to the job on show.

use leptos::prelude::*;

use super::destination::Destination;
use super::target::Target;
use crate::session::Session;
use crate::ui::{Dialog, Icon, icon};

/// The button that adds files to the job on show.
#[component]
pub fn AddFiles() -> impl IntoView {
    let session = Session::get();
    let open = RwSignal::new(false);
    Effect::new(move || {
        session.progress.track();
        session.tab.shown.track();
        open.set(false);
    });
    view! {
        <Show when=move || session.joinable().is_some()>
            <button class="button" aria-label="Add files" on:click=move |_| open.set(true)>
                {icon(Icon::Plus)}
                <span class="when-wide">"Add files"</span>
            </button>
        </Show>
        <Dialog open title="Add to this job">
            <p class="dialog-lead">
                "Other ranks' logs, or the output of " <code>"sacct"</code> " or " <code>"dmesg"</code>
                ", can settle what this log cannot. The program's binary turns its addresses into source lines."
            </p>
            <Target destination=Destination::ThisJob />
        </Dialog>
    }
}
