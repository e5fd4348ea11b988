//! One row of the viewer.

use firstfault::report::Span;
use firstfault_protocol::LineRange;
use leptos::prelude::*;
use web_sys::MouseEvent;

use super::marks::{Mark, mark_at};
use super::rows::Row;
use super::search::Search;
use super::state::{FRAME, Move, Viewer};
use crate::ui::{count_of, role_mark};
use crate::views::{focus, follow_picked_line};

/// Lines that one click unfolds at each end of a long gap.
const UNFOLDED_LINES: u64 = 20;

pub fn row_view(viewer: Viewer, search: Search, file: usize, row: Row) -> AnyView {
    match row {
        Row::Line(line) => line_view(viewer, search, file, line),
        Row::Absent(gap) => {
            view! { <div class="log-gap"><span>{count_of(gap.count(), "line")} " not included"</span></div> }
                .into_any()
        }
        Row::Unlisted(_) => {
            view! { <div class="log-line pending"><span class="log-number" /><span class="log-text" /></div> }
                .into_any()
        }
        Row::Folded(gap) => {
            let unfold = move |event: MouseEvent| open_gap(viewer, gap, event.detail() == 0);
            let label = format!("{} hidden", count_of(gap.count(), "line"));
            view! {
                <div class="log-gap"><button title="Show more" data-gap=gap.first on:click=unfold>{label}</button></div>
            }
            .into_any()
        }
    }
}

fn open_gap(viewer: Viewer, gap: LineRange, is_by_key: bool) {
    let step = UNFOLDED_LINES.min(gap.count()) - 1;
    focus::now(FRAME);
    viewer.unfold(LineRange { last: gap.first + step, ..gap });
    viewer.unfold(LineRange { first: gap.last - step, ..gap });
    // The key can then be pressed again, on what is left of the gap.
    if is_by_key {
        let rest = gap.first + step + 1;
        viewer.wanted_move.set(Some(Move::ToLines(LineRange { last: rest, ..gap })));
        focus::when_drawn(format!("[data-gap='{rest}']"));
    }
}

fn line_view(viewer: Viewer, search: Search, file: usize, line: u64) -> AnyView {
    let job = viewer.job;
    let mark = Memo::new(move |_| viewer.marks.with(|marks| mark_at(marks, line)));
    let text = Memo::new(move |_| viewer.text_of(file, line));
    let shape = move || mark.get().filter(|mark| mark.span.first_line == line)?.role.map(role_mark);
    let explain = move |_| {
        // The end of a drag that selects text is a click too.
        let selecting =
            window().get_selection().ok().flatten().is_some_and(|selection| !selection.is_collapsed());
        if selecting {
            return;
        }
        job.picked.set(Some(Span::line(file, line)));
        follow_picked_line(job);
        if let Some(clicked @ Mark { finding: Some(index), span, .. }) = mark.get_untracked() {
            job.finding.set(Some(index));
            job.lines.set(Some(span));
            viewer.explained.set(Some(clicked));
        }
    };
    view! {
        <div
            class="log-line"
            class:selected=move || job.lines.get().is_some_and(|span| span.contains(file, line))
            class:current=move || search.current.get() == Some(line)
            class:pending=move || text.with(Option::is_none)
            data-line=line
            data-role=move || mark.get().map(Mark::kind)
            on:click=explain
        >
            <span class="log-number">{shape} {line}</span>
            <span class="log-text">{move || highlighted(&text.get().unwrap_or_default(), &search.needle.get())}</span>
        </div>
    }
    .into_any()
}

fn highlighted(text: &str, needle: &str) -> AnyView {
    if needle.is_empty() {
        return text.to_owned().into_any();
    }
    let (mut parts, mut done) = (Vec::new(), 0);
    for (start, _) in text.to_ascii_lowercase().match_indices(&needle.to_ascii_lowercase()) {
        let end = start + needle.len();
        parts.push(view! { {text[done..start].to_owned()} <mark>{text[start..end].to_owned()}</mark> });
        done = end;
    }
    view! { {parts} {text[done..].to_owned()} }.into_any()
}
