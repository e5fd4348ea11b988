//! Cells: a job's ranks, or a kernel's blocks and threads.

use firstfault::internal::views::{Cell, Cells, Layout, Section};
use firstfault_protocol::Process;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, KeyboardEvent, MouseEvent};

use super::focus;
use crate::job::Job;

pub fn grid(groups: &[Cells], section: &Section) -> AnyView {
    let (mut drawn, mut targets) = (Vec::new(), Vec::new());
    for group in groups {
        let mut cells = Vec::new();
        for cell in &group.cells {
            cells.push(draw(cell, targets.len(), section.layout));
            targets.push((cell.rank, cell.line));
        }
        let label = group.label.clone();
        drawn.push(view! { <div class="cells"><span>{label}</span> <div>{cells}</div></div> }.into_any());
    }
    let job = Job::get();
    // There may be 10,000 cells, so the grid listens for all of them.
    let show = move |event: MouseEvent| match index_of(&event).and_then(|index| targets.get(index)) {
        Some(&(_, Some(line))) => job.go_to(line),
        Some(&(rank, None)) => job.process.set(Some(Process { rank, pid: None })),
        None => {}
    };
    let (role, label) = match section.layout {
        Layout::Lattice => ("img", section.heading.clone()),
        _ => ("toolbar", "Ranks".to_owned()),
    };
    view! { <div class="grid" role=role aria-label=label on:click=show on:keydown=walk>{drawn}</div> }
        .into_any()
}

fn walk(event: KeyboardEvent) {
    let index = index_of(&event).unwrap_or(0);
    let next = match event.key().as_str() {
        "ArrowRight" => Some(index + 1),
        "ArrowLeft" => index.checked_sub(1),
        "ArrowDown" => in_next_row(&event_target(&event), 1),
        "ArrowUp" => in_next_row(&event_target(&event), -1),
        _ => return,
    };
    event.prevent_default();
    if let Some(next) = next {
        focus::now(&format!("[data-cell='{next}']"));
    }
}

/// The index of the cell below `from`, or with a `direction` of -1 above it. Rows wrap, so only the layout can tell.
fn in_next_row(from: &HtmlElement, direction: i32) -> Option<usize> {
    let cells = from.closest(".grid").ok()??.get_elements_by_class_name("cell");
    let (left, top, width) = (from.offset_left(), from.offset_top(), from.offset_width());
    let remoteness = |index: u32| {
        let cell: HtmlElement = cells.item(index)?.unchecked_into();
        let (across, along) = ((cell.offset_left() - left).abs(), (cell.offset_top() - top) * direction);
        let is_in_another_column = 2 * across > width;
        (along > 0).then_some((is_in_another_column, along, across, index as usize))
    };
    (0..cells.length()).filter_map(remoteness).min().map(|(.., index)| index)
}

fn draw(cell: &Cell, index: usize, layout: Layout) -> AnyView {
    let (tone, title) = (cell.tone.name(), cell.title.clone());
    let Some(rank) = cell.rank else {
        return view! { <span class="cell" data-tone=tone title=title /> }.into_any();
    };
    let number = if layout == Layout::Numbered { rank.to_string() } else { String::new() };
    view! {
        <button class="cell" data-tone=tone title=title data-cell=index.to_string() tabindex=if index == 0 { "0" } else { "-1" }>
            {number}
        </button>
    }
    .into_any()
}

fn index_of(event: &Event) -> Option<usize> {
    event_target::<Element>(event).get_attribute("data-cell")?.parse().ok()
}
