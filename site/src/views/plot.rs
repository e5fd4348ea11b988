//! A series against its axis, linked both ways with the log.
//!
//! Only the curves are SVG, stretched to any width. The style sheet places the rest, so that text keeps its size.

use std::sync::Arc;

use firstfault::internal::views::{Flag, Plot, Tick};
use firstfault::report::Span;
use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent, MouseEvent};

use crate::job::Job;
use crate::ui::grouped;

/// Points that Page Up and Page Down move by.
const PAGE_STOPS: usize = 10;

/// The stops of a plot that the user is at, by their indices.
#[derive(Clone, Copy)]
struct Cursor {
    job: Job,
    plot: StoredValue<Arc<Plot>>,
    /// It follows the line that is picked, but one line may hold many points, as a progress bar's does.
    chosen: RwSignal<Option<usize>>,
    hovered: RwSignal<Option<usize>>,
}

pub fn plot(plot: &Plot) -> AnyView {
    let cursor = Cursor::new(plot);
    let key = |kind: &'static str, words: &'static str, is_drawn: bool| {
        is_drawn.then(|| view! { <span class="plot-key" data-kind=kind>{words}</span> }.into_any())
    };
    let has_good = !plot.good_curve.is_empty();
    let legend = vec![
        key("own", "this run", has_good),
        key("good", "good run", has_good),
        key("gap", "NaN or infinite", !plot.gaps.is_empty()),
    ];
    let flags: Vec<_> = plot.flags.iter().map(|it| flag(it, cursor.job)).collect();
    let x_labels: Vec<_> = plot.x_ticks.iter().map(|tick| label("plot-x", tick)).collect();
    view! {
        <div class="plot-heading">
            <h2>{plot.name.clone()}</h2>
            <span>{plot.axes.clone()}</span>
            {legend}
        </div>
        <div class="plot" style=format!("--margin:{}", plot.margin)>
            <div class="plot-body">{flags} {area(plot, cursor)}</div>
            <div class="plot-axis" aria-hidden="true">{x_labels}</div>
        </div>
    }
    .into_any()
}

fn area(plot: &Plot, cursor: Cursor) -> AnyView {
    let mut behind: Vec<_> = plot.y_ticks.iter().map(|tick| label("plot-y", tick)).collect();
    behind.extend(plot.flags.iter().map(|flag| band(&flag.kind, flag.start, flag.end)));
    behind.extend(plot.gaps.iter().map(|&(start, end)| band("gap", start, end)));
    let paths = [
        ("plot-good", &plot.good_curve),
        ("plot-good plot-dots", &plot.good_dots),
        ("plot-own", &plot.curve),
        ("plot-own plot-dots", &plot.dots),
    ];
    let paths: Vec<_> = paths
        .into_iter()
        .map(|(class, path)| view! { <path class=class d=path.clone() /> }.into_any())
        .collect();
    let at = move || cursor.chosen.get().unwrap_or(0);
    let inside = view! {
        {behind}
        <svg viewBox="0 0 1000 1000" preserveAspectRatio="none">{paths}</svg>
        {move || cursor.drawn()}
    }
    .into_any();
    view! {
        <div
            class="plot-area"
            role="slider"
            tabindex="0"
            aria-label=plot.description.clone()
            aria-valuemax=(plot.stops.len() - 1).to_string()
            aria-valuenow=move || at().to_string()
            aria-valuetext=move || cursor.words(at())
            on:mousemove=move |event| cursor.hovered.set(cursor.stop_under(&event))
            on:mouseleave=move |_| cursor.hovered.set(None)
            on:click=move |event| cursor.choose(cursor.stop_under(&event).unwrap_or(0), true)
            on:keydown=move |event| cursor.walk(&event)
        >
            {inside}
        </div>
    }
    .into_any()
}

fn label(class: &'static str, tick: &Tick) -> AnyView {
    view! { <span class=class style=format!("--at:{}", tick.at)>{tick.label.clone()}</span> }.into_any()
}

fn band(kind: &str, start: u32, end: u32) -> AnyView {
    view! { <span class="plot-band" data-kind=kind.to_owned() style=format!("--at:{start};--end:{end}") /> }
        .into_any()
}

fn flag(flag: &Flag, job: Job) -> AnyView {
    if flag.label.is_empty() {
        return ().into_any();
    }
    let (lines, side) = (flag.evidence, if flag.grows_left() { "left" } else { "right" });
    let is_picked =
        move || job.picked.get().is_some_and(|at| lines.contains(at.file, at.first_line)).then_some("true");
    let go = move |_| {
        job.picked.set(Some(lines));
        job.go_to(lines);
    };
    let hint = format!("Show line {} in the log", grouped(lines.first_line));
    let button =
        view! { <button title=hint aria-current=is_picked on:click=go>{flag.label.clone()}</button> };
    view! {
        <p class="plot-flag" data-kind=flag.kind.clone() data-grows=side style=format!("--at:{}", flag.start)>
            {button.into_any()}
        </p>
    }
    .into_any()
}

impl Cursor {
    fn new(plot: &Plot) -> Self {
        let (chosen, hovered) = (RwSignal::new(None), RwSignal::new(None));
        let cursor =
            Self { job: Job::get(), plot: StoredValue::new(Arc::new(plot.clone())), chosen, hovered };
        Effect::new(move || {
            let picked = cursor.job.picked.get();
            if chosen.get_untracked().map(|index| cursor.line(index)) != picked {
                chosen.set(picked.and_then(|line| cursor.plot.get_value().stop_near(line)));
            }
        });
        cursor
    }

    fn line(self, index: usize) -> Span {
        let plot = self.plot.get_value();
        Span::line(plot.file, plot.stops[index].line)
    }

    fn words(self, index: usize) -> String {
        let stop = &self.plot.get_value().stops[index];
        format!("{}, line {}", stop.text, grouped(stop.line))
    }

    /// A rule through the stop under the pointer, or else the chosen one, with its value.
    fn drawn(self) -> AnyView {
        let Some(index) = self.hovered.get().or(self.chosen.get()) else { return ().into_any() };
        let stop = &self.plot.get_value().stops[index];
        let height = stop.y.map(|y| format!(";--y:{y}")).unwrap_or_default();
        // The value keeps to the half that the point is not in.
        let half = if stop.y.is_some_and(|y| 2 * y < Plot::SIZE) { "lower" } else { "upper" };
        view! {
            <span class="plot-cursor" data-half=half style=format!("--at:{}{height}", stop.x)>
                <span>{self.words(index)}</span>
            </span>
        }
        .into_any()
    }

    /// What is in the area lets the pointer through, so an event's offsets are from the area itself.
    fn stop_under(self, event: &MouseEvent) -> Option<usize> {
        let area = event_target::<Element>(event);
        let units = |offset: i32, length: i32| offset.max(0) as u32 * Plot::SIZE / length.max(1) as u32;
        let (x, y) =
            (units(event.offset_x(), area.client_width()), units(event.offset_y(), area.client_height()));
        self.plot.get_value().stop_at(x, y)
    }

    /// Where the log is under the verdict, it comes `into_sight` only when asked: an arrow key stays with the plot.
    fn choose(self, index: usize, into_sight: bool) {
        let line = Some(self.line(index));
        self.hovered.set(None);
        self.chosen.set(Some(index));
        self.job.picked.set(line);
        self.job.lines.set(line);
        self.job.jump.set(into_sight);
    }

    fn walk(self, event: &KeyboardEvent) {
        if event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        let (key, chosen) = (event.key(), self.chosen.get_untracked());
        let (at, last) = (chosen.unwrap_or(0), self.plot.get_value().stops.len() - 1);
        let next = match key.as_str() {
            "ArrowRight" | "ArrowUp" => chosen.map_or(0, |at| at + 1),
            "ArrowLeft" | "ArrowDown" => at.saturating_sub(1),
            "PageUp" => at + PAGE_STOPS,
            "PageDown" => at.saturating_sub(PAGE_STOPS),
            "Home" => 0,
            "End" => last,
            "Enter" => at,
            _ => return,
        };
        event.prevent_default();
        self.choose(next.min(last), key == "Enter");
    }
}
