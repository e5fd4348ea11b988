//! The address bar: the link in it, and the address that new links point at.

use firstfault::internal::share::is_link;
use leptos::ev;
use leptos::prelude::*;

use crate::browser::{fragment, on_window, page_address};
use crate::host;
use crate::session::Session;

/// Follows the address that the page was loaded with, any that is entered later, and Back and Forward.
pub fn follow_links(session: Session) {
    session.arrive(link_in_address());
    on_window(ev::popstate, move |_| session.arrive(link_in_address()));
}

fn link_in_address() -> Option<String> {
    fragment().filter(|fragment| is_link(fragment))
}

/// The address that links point at. `None` for the single file on a disk, when `site.toml` names no `url`:
/// its path is private, and no use to anyone else.
pub fn base_url(session: Session) -> Option<String> {
    if host::is_single_file()
        && let Some(hosted) = session.site.get_untracked().url
    {
        return Some(hosted);
    }
    let page = page_address();
    page.starts_with("http").then_some(page)
}
