//! The result page: the diagnosis on the left, the log on the right.

use leptos::html::Div;
use leptos::prelude::*;

use crate::chain::{Chain, reading_order};
use crate::job::Job;
use crate::keys::on_key;
use crate::log::LogViewer;
use crate::share::LinkNotice;
use crate::verdict::Verdict;
use crate::views::Views;

#[component]
pub fn ResultPage() -> impl IntoView {
    let job = Job::get();
    let step = move |forward: bool| {
        let mut order = untrack(|| job.with_report(reading_order));
        if !forward {
            order.reverse();
        }
        let at = order.iter().position(|&index| Some(index) == job.finding.get_untracked());
        if let Some(&next) = order.get(at.map_or(0, |at| at + 1)).or(order.first()) {
            job.select(next);
        }
    };
    on_key("n", move || step(true));
    on_key("p", move || step(false));
    // Beside the log this pane scrolls by itself, and a newly selected finding is at its top.
    let pane = NodeRef::<Div>::new();
    let selected = Memo::new(move |_| job.finding.get());
    Effect::new(move || {
        selected.track();
        pane.get_untracked().inspect(|pane| pane.set_scroll_top(0));
    });
    window().scroll_to_with_x_and_y(0.0, 0.0);
    view! {
        <main class="result">
            <div class="diagnosis" node_ref=pane>
                <LinkNotice />
                <Verdict />
                <Chain />
                <Views />
            </div>
            <LogViewer />
        </main>
    }
}
