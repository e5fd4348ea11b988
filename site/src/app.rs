//! The whole page.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::catalogue::Catalogue;
use crate::header::Header;
use crate::input::Anywhere;
use crate::job::Job;
use crate::result::ResultPage;
use crate::session::Session;
use crate::share::follow_links;
use crate::start::StartPage;
use crate::startup;
use crate::status::Status;

#[component]
pub fn App() -> impl IntoView {
    let job = Job::new();
    let session = Session::new(job);
    spawn_local(startup::run(session));
    provide_context(job);
    provide_context(session);
    follow_links(session);
    session.guard_pasted_text();
    let catalogue = Catalogue::default();
    provide_context(catalogue);
    catalogue.follow_addresses();
    // Each job gets a fresh result page.
    let page = move || match session.tab.shown.get() {
        Some(_) => view! { <ResultPage /> }.into_any(),
        None => view! { <StartPage /> }.into_any(),
    };
    view! {
        <div class="app" data-testid=move || session.ready.get().then_some("ready")>
            <Anywhere />
            <Header />
            <Status />
            {page}
        </div>
    }
}
