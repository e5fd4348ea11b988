//! Takes a paste or a drop anywhere on the page.

use leptos::ev;
use leptos::prelude::*;
use web_sys::{DragEvent, Event};

use super::destination::Destination;
use crate::browser::{happened_in, on_window};
use crate::session::Session;

fn destination_of(event: &Event) -> Destination {
    if happened_in(event, ".compares, dialog:has(.compares)") {
        Destination::GoodRun
    } else if happened_in(event, ".adds, dialog:has(.adds)") {
        Destination::ThisJob
    } else {
        Destination::NewJob
    }
}

/// Also holds the page's first file input, which always starts a new job.
#[component]
pub fn Anywhere() -> impl IntoView {
    let session = Session::get();
    on_window(ev::paste, move |event| {
        if !happened_in(event, "input, textarea, dialog:not(:has(.target))") {
            event.prevent_default();
            destination_of(event).take_transfer(session, event.clipboard_data());
        }
    });

    let dragging = RwSignal::new(false);
    let has_files =
        |event: &DragEvent| event.data_transfer().is_some_and(|it| it.types().includes(&"Files".into(), 0));
    on_window(ev::dragenter, move |event| {
        // An open dialog lies above the zones.
        if has_files(event) && !matches!(document().query_selector("dialog[open]"), Ok(Some(_))) {
            dragging.set(true);
        }
    });
    on_window(ev::dragleave, move |event| {
        if event.related_target().is_none() {
            dragging.set(false);
        }
    });
    on_window(ev::dragover, move |event| {
        if has_files(event) {
            event.prevent_default();
        }
    });
    on_window(ev::drop, move |event| {
        if has_files(event) || happened_in(event, ".target") {
            event.prevent_default();
            destination_of(event).take_transfer(session, event.data_transfer());
        }
        dragging.set(false);
    });

    let hovered = RwSignal::new(Destination::NewJob);
    let zone = move |destination, title: &'static str, hint: &'static str| {
        view! {
            <div
                class:adds=destination == Destination::ThisJob
                class:compares=destination == Destination::GoodRun
                class:hovered=move || hovered.get() == destination
                on:dragenter=move |_| hovered.set(destination)
            >
                <strong>{title}</strong>
                {hint}
            </div>
        }
    };
    let add_zone = move || {
        let can_add = session.joinable().is_some();
        let zones = [
            (Destination::ThisJob, "Add to this job", "More logs, or the program's binary"),
            (Destination::GoodRun, "Compare with a good run", "The log of a run that worked"),
        ];
        can_add.then(|| {
            zones.into_iter().map(|(destination, title, hint)| zone(destination, title, hint)).collect_view()
        })
    };
    view! {
        <input
            type="file"
            id="new-job-files"
            multiple
            hidden
            on:change:target=move |event| Destination::NewJob.take_picked(session, &event.target())
        />
        <Show when=move || dragging.get()>
            <div class="drop-zones" on:click=move |_| dragging.set(false)>
                {zone(Destination::NewJob, "Diagnose", "Several files, or a folder, are read as one job")}
                {add_zone}
            </div>
        </Show>
    }
}
