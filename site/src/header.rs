//! The bar at the top: whose site this is, which job is on show, and what can be done with it.

use leptos::prelude::*;

use crate::catalogue::CatalogueButton;
use crate::input::AddFiles;
use crate::job::Job;
use crate::keys::KeyHelp;
use crate::session::Session;
use crate::share::ShareButton;
use crate::ui::{External, Icon, extent, icon};

#[component]
pub fn Header() -> impl IntoView {
    let (session, job) = (Session::get(), Job::get());
    let has_job = move || session.tab.shown.get().is_some();
    let help = move || session.site.get().support_url.map(|url| view! { <External url label="Get help" /> });
    view! {
        <header class="bar">
            <button class="brand" title="Back to the start" on:click=move |_| session.close()>
                <svg viewBox="0 0 16 16" aria-hidden="true">
                    <path d="M2 3h3M2 8h12M2 13h9" />
                    <circle cx="11" cy="3" r="2.6" />
                </svg>
                "firstfault"
            </button>
            {move || session.site.get().name.map(|name| view! { <span class="bar-group" title=name.clone()>{name.clone()}</span> })}
            <span class="bar-job">{move || has_job().then(|| extent(&job.diagnosis.get()))}</span>
            {help}
            <div class="bar-actions">
                <Show when=has_job>
                    <AddFiles />
                    <button class="button" on:click=move |_| session.close()>{icon(Icon::File)} "New log"</button>
                </Show>
                {move || session.tab.on_show().map(|job| view! { <ShareButton choices=job.choices /> })}
                <CatalogueButton />
                <KeyHelp />
            </div>
        </header>
    }
}
