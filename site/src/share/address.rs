//! The address bar: opens the link in it, and drops that link once something else is on show.

use firstfault::internal::share::is_link;
use firstfault_protocol::OpenLink;
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::view_state;
use crate::host;
use crate::job::Job;
use crate::session::Session;

/// Opens the link that the page was loaded with, and any that is entered later.
pub fn follow_links(session: Session, job: Job) {
    let follow = move || {
        if let Some(fragment) = link_in_address() {
            session.open(OpenLink { fragment }, Vec::new(), view_state::restore);
        }
    };
    follow();
    window_event_listener(ev::hashchange, move |_| follow());
    Effect::new(move |ran_before: Option<()>| {
        let shows_link = session.shown.get().is_some() && job.diagnosis.get_untracked().link.is_some();
        if ran_before.is_some() && !shows_link && link_in_address().is_some() {
            let replace =
                |history: web_sys::History| history.replace_state_with_url(&JsValue::NULL, "", Some(&page()));
            let _ = window().history().and_then(replace);
        }
    });
}

fn link_in_address() -> Option<String> {
    location().hash().ok()?.strip_prefix('#').filter(|fragment| is_link(fragment)).map(str::to_owned)
}

/// This page's address, without a query or a fragment.
fn page() -> String {
    location().href().unwrap_or_default().split(['?', '#']).next().unwrap_or_default().to_owned()
}

/// The address that links point at. `None` for the single file on a disk, when `site.toml` names no `url`:
/// its path is private, and no use to anyone else.
pub fn base_url(session: Session) -> Option<String> {
    let hosted = session.site.get_untracked().url.filter(|_| host::is_single_file());
    hosted.or_else(|| Some(page()).filter(|page| page.starts_with("http")))
}
