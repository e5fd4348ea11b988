//! The strip beside the log: where in the file the findings and the matches are.

use leptos::prelude::*;
use web_sys::{Element, PointerEvent};

use super::search::Search;
use super::state::{Move, Viewer};

/// The strip's resolution.
const STEPS: u64 = 400;
/// Fewer rows than this need no overview, and their bands would not line up with them.
const FEW_ROWS: u64 = 40;

/// It repeats what the chain and the keys give, so it is hidden from screen readers.
#[component]
pub fn Overview(viewer: Viewer, search: Search) -> impl IntoView {
    let percent = |steps: u64| format!("{}.{:02}%", steps * 100 / STEPS, steps * 10_000 / STEPS % 100);
    let band = move |kind: &'static str, (first, end): (u64, u64)| {
        view! { <i data-role=kind style:top=percent(first) style:height=percent(end - first) /> }
    };
    // The steps that a run of rows covers.
    let steps = move |first: u64, last: u64| {
        let count = viewer.rows.get().count().max(1);
        let start = (first * STEPS / count).min(STEPS - 1);
        (start, ((last + 1) * STEPS / count).clamp(start + 1, STEPS))
    };
    let findings = move || {
        let rows = viewer.rows.get();
        // The first fault is drawn last, on top.
        let marks = viewer.marks.get().into_iter().rev().filter(|mark| rows.may_show(mark.span.first_line));
        let mut bands: Vec<_> = marks
            .map(|mark| {
                (mark.kind(), steps(rows.index_of(mark.span.first_line), rows.index_of(mark.span.last_line)))
            })
            .collect();
        bands.dedup();
        bands.into_iter().map(|(kind, steps)| band(kind, steps)).collect_view()
    };
    let matches = move || {
        let (rows, found) = (viewer.rows.get(), search.found.get()?);
        let mut bands: Vec<(u64, u64)> = Vec::new();
        for range in found.stretches.iter().map(|stretch| stretch.lines) {
            let (first, end) = steps(rows.index_of(range.first), rows.index_of(range.last));
            match bands.last_mut() {
                Some(last) if first <= last.1 => last.1 = end,
                _ => bands.push((first, end)),
            }
        }
        Some(bands.into_iter().map(|steps| band("match", steps)).collect_view())
    };
    let in_sight = move || {
        let (first, last) = viewer.in_sight.get();
        band("sight", steps(first, last))
    };
    let follow = move |event: PointerEvent| {
        if event.buttons() == 1 {
            let strip: Element = event_target(&event);
            let _ = strip.set_pointer_capture(event.pointer_id());
            let share = f64::from(event.offset_y()) / f64::from(strip.client_height());
            viewer.wanted_move.set(Some(Move::ToShare(share)));
        }
    };
    view! {
        <div
            class="log-overview"
            class:needless=move || viewer.rows.get().count() < FEW_ROWS
            aria-hidden="true"
            on:pointerdown=follow
            on:pointermove=follow
        >
            {in_sight}
            {findings}
            {matches}
        </div>
    }
}
