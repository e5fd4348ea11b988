//! The tabs under the verdict: stack, ranks, memory and the rest.
//!
//! The core decides what each one holds, as [`Section`]s. `rows`, `grid` and `scale` draw its three kinds of figure.

mod grid;
mod reference;
mod rows;
mod scale;

use std::cell::Cell;
use std::sync::Arc;

use firstfault::internal::views::{Figure, Section, Tone, Topic, View};
use firstfault_protocol::Explore;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use crate::job::Job;
use crate::keys::on_key;
use crate::ui::{cite, prose};
use crate::worker::Slot;
pub use reference::Reference;

thread_local! {
    /// A selector for the button that was pressed to get new views, which are drawn afresh.
    static FOCUS_NEXT: Cell<Option<String>> = const { Cell::new(None) };
}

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
            FOCUS_NEXT.take().into_iter().for_each(focus_when_drawn);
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
    focus_when_drawn(format!("#{name}"));
}

fn step(job: Job, forward: bool) {
    let views = job.views.get_untracked();
    let Some(shown) = shown(&views, &job.topic.get_untracked()) else { return };
    let at = views.iter().position(|view| view.topic == shown.topic).unwrap_or(0);
    open(job, views[(at + if forward { 1 } else { views.len() - 1 }) % views.len()].topic.name());
}

/// Brings up a view that has a row for the line that was clicked in the log, unless the one on show has.
pub fn follow_picked_line(job: Job) {
    let (views, Some(line)) = (job.views.get_untracked(), job.picked.get_untracked()) else { return };
    let has_it = |view: &&View| view.sections.iter().flat_map(Section::rows).any(|row| row.shows(line));
    if shown(&views, &job.topic.get_untracked()).filter(has_it).is_none()
        && let Some(view) = views.iter().find(has_it)
    {
        job.topic.set(view.topic.name().to_owned());
    }
}

/// What the selected finding's signal, exit status or GPU error means.
pub fn codes_of_finding(job: Job) -> AnyView {
    let views = job.views.get();
    let codes = views.iter().filter(|view| view.topic == Topic::Codes).flat_map(|view| &view.sections);
    let own = codes.flat_map(Section::rows).filter(|row| row.tone == Tone::Notable);
    prose(&own.map(|row| format!("{}: {} ", row.lead, row.detail)).collect::<String>())
}

fn sections(sections: &[Section]) -> AnyView {
    let draw = |section: &Section| {
        let figure = match &section.figure {
            Figure::Rows(all) => rows::list(all),
            Figure::Grid(groups) => grid::grid(groups, section),
            Figure::Scale(bars) => scale::scale(bars),
        };
        view! {
            <div class="figure" data-layout=section.layout.name()>
                {(!section.heading.is_empty()).then(|| view! { <h2>{section.heading.clone()}</h2> }.into_any())}
                {figure}
                <p class="caption">{prose(&section.caption)} {cite(&section.evidence)}</p>
            </div>
        }
        .into_any()
    };
    sections.iter().map(draw).collect::<Vec<_>>().into_any()
}

fn focus(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        let _ = element.unchecked_into::<HtmlElement>().focus();
    }
}

fn focus_when_drawn(selector: String) {
    request_animation_frame(move || focus(&selector));
}
