//! The result page: the diagnosis on the left, the log on the right.

use leptos::html::Div;
use leptos::prelude::*;

use crate::chain::{Chain, reading_order};
use crate::good_run::GoodRunPanel;
use crate::history::Place;
use crate::job::Job;
use crate::keys::on_key;
use crate::log::{LogViewer, is_process_picked};
use crate::session::Session;
use crate::share::LinkNotice;
use crate::tab::Tab;
use crate::ticket::{FileList, OtherJobs};
use crate::verdict::Verdict;
use crate::views::Views;

/// Below this width the log is under the verdict, as `frame.css` has it.
const SIDE_BY_SIDE_PIXELS: f64 = 1000.0;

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
    follow_panes(Session::get().tab, job);
    view! {
        <main class="result">
            <div class="diagnosis" node_ref=pane>
                <LinkNotice />
                <OtherJobs />
                <FileList />
                <Verdict />
                <GoodRunPanel />
                <Chain />
                <Views />
            </div>
            <LogViewer />
        </main>
    }
}

/// Where the log is under the verdict, a link to it makes an entry in the history, and Back returns to the link.
fn follow_panes(tab: Tab, job: Job) {
    let link_height = StoredValue::new(0.0);
    // Made before the log viewer's effects, so that they run before those scroll.
    let enter_log_on = move |leads_to_log: fn(Job) -> bool| {
        Effect::new(move |ran_before: Option<()>| {
            let width = window().inner_width().ok().and_then(|width| width.as_f64());
            if leads_to_log(job)
                && ran_before.is_some()
                && width.is_some_and(|width| width < SIDE_BY_SIDE_PIXELS)
            {
                link_height.set_value(window().scroll_y().unwrap_or(0.0));
                if let Place::Verdict(shown) = tab.place.get_untracked() {
                    tab.enter(Place::Log(shown));
                }
            }
        });
    };
    enter_log_on(|job| job.jump.get());
    enter_log_on(is_process_picked);
    let is_at_log = Memo::new(move |_| matches!(tab.place.get(), Place::Log(_)));
    Effect::new(move || {
        let end = || document().document_element().map_or(0, |page| page.scroll_height()).into();
        window().scroll_to_with_x_and_y(0.0, if is_at_log.get() { end() } else { link_height.get_value() });
    });
}
