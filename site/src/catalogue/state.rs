//! Whether the catalogue is open and at which article, and its place in the address bar.

use firstfault::internal::catalogue::FRAGMENT;
use leptos::ev;
use leptos::prelude::*;

use crate::browser::{fragment, on_window};
use crate::history;

#[derive(Clone, Copy, Default)]
pub struct Catalogue {
    pub is_open: RwSignal<bool>,
    /// The address of the article that is shown alone. What is typed in the search is never in an address.
    pub article: RwSignal<Option<String>>,
}

impl Catalogue {
    pub fn get() -> Self {
        expect_context()
    }

    pub fn show(self, article: Option<String>) {
        self.article.set(article);
        self.is_open.set(true);
    }

    /// Opens at the address that the page was loaded with or is later given, and drops that address on closing.
    pub fn follow_addresses(self) {
        let follow = move || match in_address_bar() {
            Some(address) => self.show((address != FRAGMENT).then_some(address)),
            None => self.is_open.set(false),
        };
        follow();
        on_window(ev::popstate, move |_| follow());
        Effect::new(move || {
            let shown = self.is_open.get().then(|| self.article.get().unwrap_or(FRAGMENT.to_owned()));
            if in_address_bar().is_some_and(|address| Some(address) != shown) {
                history::drop_fragment();
            }
        });
    }
}

fn in_address_bar() -> Option<String> {
    fragment().filter(|fragment| fragment.split('/').next() == Some(FRAGMENT))
}
