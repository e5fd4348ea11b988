//! Fetches the selected finding's views, and shows one of them.

use std::sync::Arc;

use firstfault::internal::views::{Section, View};
use firstfault_protocol::Explore;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::focus;
use super::sections::sections;
use crate::job::Job;
use crate::keys::on_key;
use crate::worker::Slot;

#[component]
pub fn Views() -> impl IntoView {
    let (job, call) = (Job::get(), Slot::new());
    let selected = Memo::new(move |_| job.finding.get());
    Effect::new(move || {
        job.diagnosis.track();
        call.run(Explore { finding: selected.get() }, move |views| {
            // A worker that has died says so by itself.
            job.views.set(Arc::new(views.unwrap_or_default()));
            follow_picked_line(job);
            focus::restore();
        });
    });
    on_key("v", move || step(job, true));
    move || {
        let views = job.views.get();
        let topic = job.topic.get();
        let Some(shown) = shown(&views, &topic) else { return ().into_any() };
        let tab = |view: &View| {
            let (name, is_shown) = (view.topic.name(), view.topic == shown.topic);
            view! {
                <button
                    role="tab"
                    id=name
                    aria-selected=is_shown.to_string()
                    tabindex=if is_shown { "0" } else { "-1" }
                    on:click=move |_| open(job, name)
                >
                    {name}
                </button>
            }
            .into_any()
        };
        let on_arrow = move |event: KeyboardEvent| match event.key().as_str() {
            "ArrowRight" => step(job, true),
            "ArrowLeft" => step(job, false),
            _ => {}
        };
        view! {
            <section class="views" aria-label="Views" data-testid="views">
                <div role="tablist" on:keydown=on_arrow>{views.iter().map(tab).collect::<Vec<_>>()}</div>
                <div class="figures" role="tabpanel" aria-labelledby=shown.topic.name()>{sections(&shown.sections)}</div>
            </section>
        }
        .into_any()
    }
}

/// The view that was asked for, if this finding has it.
fn shown<'a>(views: &'a [View], topic: &str) -> Option<&'a View> {
    views.iter().find(|view| view.topic.name() == topic).or(views.first())
}

fn open(job: Job, name: &str) {
    job.topic.set(name.to_owned());
    focus::when_drawn(format!("#{name}"));
}

fn step(job: Job, forward: bool) {
    let views = job.views.get_untracked();
    let Some(shown) = shown(&views, &job.topic.get_untracked()) else { return };
    let at = views.iter().position(|view| view.topic == shown.topic).unwrap_or(0);
    let next = if forward { at + 1 } else { at + views.len() - 1 };
    open(job, views[next % views.len()].topic.name());
}

/// Brings up a view that has a row or a plot for the line that was clicked in the log, unless the one on show has.
pub fn follow_picked_line(job: Job) {
    let Some(line) = job.picked.get_untracked() else { return };
    let views = job.views.get_untracked();
    let has_row = |view: &&View| view.sections.iter().flat_map(Section::rows).any(|row| row.shows(line));
    let has_plot = |view: &&View| view.sections.iter().any(|section| section.plots(line));
    if shown(&views, &job.topic.get_untracked()).is_some_and(|view| has_row(&view) || has_plot(&view)) {
        return;
    }
    if let Some(view) = views.iter().find(has_row).or(views.iter().find(has_plot)) {
        job.topic.set(view.topic.name().to_owned());
    }
}
