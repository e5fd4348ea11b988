//! The log viewer.
//!
//! The [`Viewer`] turns the job's selection and the toolbar's settings into [`Rows`](rows::Rows), and fetches
//! the text of those that the [`Scroller`] draws.

mod filter;
mod line;
mod marks;
mod matches;
mod notices;
mod overview;
mod rows;
mod scroller;
mod search;
mod state;
mod toolbar;

use leptos::html::Section;
use leptos::prelude::*;

use crate::job::Job;
use crate::session::Session;
use crate::ui::{Icon, icon};
use notices::{Busy, Explanation, Notices};
use overview::Overview;
use scroller::Scroller;
use search::Search;
use state::{Move, Viewer};
use toolbar::Toolbar;

#[component]
pub fn LogViewer() -> impl IntoView {
    let job = Job::get();
    let viewer = Viewer::new(Session::get(), job);
    let search = Search::new(viewer);
    filter::follow_process(viewer);
    let pane = NodeRef::<Section>::new();
    // Where the page was before a link brought the log into sight.
    let came_from = StoredValue::new(0.0);
    let come_into_sight = move || {
        if let Some(pane) = pane.get_untracked() {
            came_from.set_value(window().scroll_y().unwrap_or(0.0));
            pane.scroll_into_view_with_bool(false);
        }
    };
    Effect::new(move |ran_before: Option<()>| {
        let into_sight = job.jump.get() && ran_before.is_some();
        match job.lines.get_untracked() {
            // A shared link may open with a filter on.
            Some(span) if ran_before.is_none() => viewer.move_to(span),
            Some(span) => viewer.reveal(span),
            // With nothing cited, the end of a log says most.
            None if ran_before.is_none() => viewer.wanted_move.set(Some(Move::ToShare(1.0))),
            None => {}
        }
        if into_sight {
            come_into_sight();
        }
    });
    Effect::new(move |ran_before: Option<()>| {
        if is_process_picked(job) && ran_before.is_some() {
            come_into_sight();
        }
    });
    let go_back = move |_| window().scroll_to_with_x_and_y(0.0, came_from.get_value());
    view! {
        <section class="log" aria-label="Log" data-testid="log" node_ref=pane>
            <Toolbar viewer search>
                <button class="button log-return" on:click=go_back>{icon(Icon::Up)} "Diagnosis"</button>
            </Toolbar>
            <Notices viewer />
            <div class="log-body">
                <Scroller viewer search />
                <Overview viewer search />
                <Busy call=viewer.reading doing="Reading up to these lines" />
                <Busy call=viewer.filtering doing="Finding this process's lines" />
                <Busy call=viewer.listing doing="Reading up to these lines" />
            </div>
            <Explanation viewer />
        </section>
    }
}

/// Whether a process has been picked outside the log, as by a rank's chip, and not typed into it. It tracks that.
pub fn is_process_picked(job: Job) -> bool {
    let is_typed = document().active_element().is_some_and(|field| field.matches(".log-process") == Ok(true));
    job.process.with(Option::is_some) && !is_typed
}
