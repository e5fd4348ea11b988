//! The tab's history. An entry holds only a [`Place`], since browsers write their history to disk.

use firstfault_protocol::JobId;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::{History, ScrollRestoration};

use crate::browser::page_address;

/// What an entry shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// The start page, as the tab was opened.
    Start,
    /// The start page between two jobs. The next job takes its entry.
    NewLog,
    Verdict(JobId),
    /// On a narrow screen, the log below the verdict.
    Log(JobId),
}

impl Place {
    /// `None` in an entry that the browser has just made, for an address that was entered.
    pub fn current() -> Option<Self> {
        let state = history().state().ok()?.as_string()?;
        match state.split_once(' ') {
            Some(("verdict", job)) => Some(Self::Verdict(JobId(job.parse().ok()?))),
            Some(("log", job)) => Some(Self::Log(JobId(job.parse().ok()?))),
            _ if state == "new" => Some(Self::NewLog),
            _ => Some(Self::Start),
        }
    }

    pub fn job(self) -> Option<JobId> {
        match self {
            Self::Start | Self::NewLog => None,
            Self::Verdict(job) | Self::Log(job) => Some(job),
        }
    }

    /// Makes this a new entry. With no `address`, the address bar stays as it is.
    pub fn push(self, address: Option<&str>) {
        // A browser may refuse a burst of these. The page then works on, with an entry fewer.
        let _ = history().push_state_with_url(&self.state(), "", address);
    }

    /// Makes this the current entry.
    pub fn replace(self, address: Option<&str>) {
        let _ = history().replace_state_with_url(&self.state(), "", address);
    }

    fn state(self) -> JsValue {
        match self {
            Self::Start => "start".into(),
            Self::NewLog => "new".into(),
            Self::Verdict(JobId(job)) => format!("verdict {job}").into(),
            Self::Log(JobId(job)) => format!("log {job}").into(),
        }
    }
}

/// Takes the `#` and what follows out of the current entry's address.
pub fn drop_fragment() {
    Place::current().unwrap_or(Place::Start).replace(Some(&page_address()));
}

pub fn go_back(entries: i32) {
    let _ = history().go_with_delta(-entries);
}

/// The browser would scroll an entry before the page has drawn it.
pub fn take_over_scrolling() {
    let _ = history().set_scroll_restoration(ScrollRestoration::Manual);
}

fn history() -> History {
    window().history().expect("a window has a history")
}
