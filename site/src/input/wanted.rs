//! Asks for the binaries that would turn addresses into lines.

use firstfault::Report;
use firstfault::internal::base_name;
use firstfault::internal::present::WantedBinaries;
use leptos::html::Input;
use leptos::prelude::*;

use super::destination::Destination;
use crate::session::Session;

/// Names the binaries that would help, with a button to pick them. Nothing for a job that came from a link.
pub fn ask_for_binaries(report: &Report) -> Option<AnyView> {
    let session = Session::get();
    let wanted = WantedBinaries::of(report)?;
    untrack(|| session.joinable())?;
    let (what, choose) = match wanted {
        WantedBinaries::Executable => ("the executable".into_any(), "choose it"),
        WantedBinaries::Named(paths @ [_]) => (names(paths), "choose it"),
        WantedBinaries::Named(paths) => (names(paths), "choose them"),
    };
    let picker = NodeRef::<Input>::new();
    let pick = move |_| {
        if let Some(picker) = picker.get() {
            picker.click();
        }
    };
    let take = move |event| Destination::ThisJob.take_picked(session, &event_target(&event));
    let view = view! {
        "Drop " {what} " on this page, or "
        <button class="link" on:click=pick>{choose}</button>
        ", to turn addresses into source lines."
        <input type="file" multiple hidden node_ref=picker on:change=take />
    };
    Some(view.into_any())
}

/// `a, b and c`, each with its whole path as a tooltip.
fn names(paths: &[String]) -> AnyView {
    let name = |(index, path): (usize, &String)| {
        let joint = match index {
            0 => "",
            _ if index + 1 == paths.len() => " and ",
            _ => ", ",
        };
        view! { {joint} <code title=path.clone()>{base_name(path).to_owned()}</code> }
    };
    paths.iter().enumerate().map(name).collect_view().into_any()
}
