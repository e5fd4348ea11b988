//! Scrolls through any number of rows.
//!
//! Only a window of rows is in the DOM, in normal flow, between two spacers. Within the window the browser
//! scrolls as it would any text, so wrapping, selection and touch need nothing from us. Browsers cap an
//! element's height, so for a long file the spacers shrink. When the window moves, or rows change height,
//! the scroll position is corrected so that the row at the top stays where it was.

use std::ops::Range;

use firstfault_protocol::LineRange;
use leptos::ev;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::filter::look_closer;
use super::line::row_view;
use super::rows::Row;
use super::search::Search;
use super::state::{Move, Viewer};
use crate::browser::on_window;

/// The height of an unwrapped row, as in `log.css`.
const ROW_PX: f64 = 18.0;
/// Positions are single-precision in places, so they stay exact only below 2^23.
const MOST_PX: f64 = 6_000_000.0;
/// Rows drawn beyond each end of those in sight.
const SPARE_ROWS: u64 = 80;
/// The same after a jump, so that it is drawn sooner. The next scroll event adds the rest.
const FIRST_SPARE_ROWS: u64 = 4;

/// What to do once the rows have been drawn.
#[derive(Clone, Copy)]
enum Anchor {
    /// Keeps the row of `line` still. It was last seen `top` pixels from the start of the content.
    Hold { line: u64, top: i32 },
    /// Scrolls until the row of `line` is `below` pixels under the top edge.
    Place { line: u64, below: i32 },
}

#[derive(Clone, Copy)]
struct Scroll {
    viewer: Viewer,
    frame: NodeRef<Div>,
    list: NodeRef<Div>,
    window: RwSignal<Range<u64>>,
    anchor: StoredValue<Anchor>,
    /// Whether the DOM has changed since the anchor was last honoured.
    unsettled: StoredValue<bool>,
}

impl Scroll {
    /// The height that a row outside the window stands for.
    fn spacer_row_px(self) -> f64 {
        ROW_PX.min(MOST_PX / self.viewer.rows.get().count() as f64)
    }

    fn height(self) -> i32 {
        self.frame.get_untracked().map_or(0, |frame| frame.client_height())
    }

    fn rows_in_frame(self) -> u64 {
        (f64::from(self.height()) / ROW_PX) as u64 + 1
    }

    fn element(self, index: u64) -> Option<HtmlElement> {
        let child = index.checked_sub(self.window.get_untracked().start)?;
        Some(self.list.get_untracked()?.children().item(u32::try_from(child).ok()?)?.unchecked_into())
    }

    /// The row at `y` pixels from the start of the content, or the window's nearest.
    fn row_at(self, y: i32) -> u64 {
        let Range { mut start, mut end } = self.window.get_untracked();
        while end - start > 1 {
            let middle = start.midpoint(end);
            let is_above = self.element(middle).is_some_and(|row| row.offset_top() <= y);
            *(if is_above { &mut start } else { &mut end }) = middle;
        }
        start
    }

    fn line_of(self, index: u64) -> u64 {
        self.viewer.rows.get_untracked().get(index).map_or(1, Row::line)
    }

    fn draw_around(self, index: u64, spare: u64) {
        let (count, in_frame) = (self.viewer.rows.get_untracked().count(), self.rows_in_frame());
        let start = index.min(count.saturating_sub(in_frame)).saturating_sub(spare + in_frame / 2);
        self.window.set(start..count.min(index + in_frame + spare));
        self.settle_soon();
    }

    fn place(self, index: u64, below: i32) {
        self.place_line(self.line_of(index), below);
    }

    /// The anchor is this very line even if no row shows it yet, so that it is found when one does.
    fn place_line(self, line: u64, below: i32) {
        self.anchor.set_value(Anchor::Place { line, below });
        self.draw_around(self.viewer.rows.get_untracked().index_of(line), FIRST_SPARE_ROWS);
    }

    fn make(self, wanted: Move) {
        let (rows, height) = (self.viewer.rows.get_untracked(), self.height());
        match wanted {
            Move::ToShare(share) => {
                self.viewer.match_to_show.set_value(None);
                self.place(
                    ((share * rows.count() as f64) as u64).min(rows.count().saturating_sub(1)),
                    height / 2,
                );
            }
            Move::ToLines(lines) => {
                let (first, last) = (rows.index_of(lines.first), rows.index_of(lines.last));
                let spare = f64::from(height) - (last + 1 - first) as f64 * ROW_PX;
                self.place_line(lines.first, (spare / 3.0).max(2.0 * ROW_PX) as i32);
                self.frame.get_untracked().inspect(|frame| frame.set_scroll_left(0));
            }
        }
    }

    /// After the list of rows has changed: stays at the same line, or the nearest that is left.
    fn stay(self) {
        let scrolled = self.frame.get_untracked().map_or(0, |frame| frame.scroll_top());
        let (line, below) = match self.anchor.get_value() {
            Anchor::Hold { line, top } => (line, top - scrolled),
            Anchor::Place { line, below } => (line, below),
        };
        self.place_line(line, below);
    }

    fn settle_soon(self) {
        if !self.unsettled.get_value() {
            self.unsettled.set_value(true);
            request_animation_frame(move || self.settle());
        }
    }

    fn settle(self) {
        let (Some(true), Some(frame)) =
            (self.unsettled.try_get_value(), self.frame.try_get_untracked().flatten())
        else {
            return;
        };
        self.unsettled.set_value(false);
        let (Anchor::Hold { line, .. } | Anchor::Place { line, .. }) = self.anchor.get_value();
        let Some(row) = self.element(self.viewer.rows.get_untracked().index_of(line)) else { return };
        let wanted = match self.anchor.get_value() {
            Anchor::Hold { top, .. } => frame.scroll_top() + row.offset_top() - top,
            Anchor::Place { below, .. } => row.offset_top() - below,
        };
        // Setting it stops a smooth scroll, even when nothing changes.
        if wanted != frame.scroll_top() {
            frame.set_scroll_top(wanted);
        }
        self.anchor.set_value(Anchor::Hold { line, top: row.offset_top() });
        self.show_match(&frame);
        self.note_rows_in_sight(frame.scroll_top());
    }

    /// A match may be far to the right, or far down a wrapped line. Where it is shows once the line has been read.
    fn show_match(self, frame: &HtmlElement) {
        if !self.viewer.match_to_show.get_value().is_some_and(|line| self.viewer.has_read(line)) {
            return;
        }
        self.viewer.match_to_show.set_value(None);
        let Ok(Some(mark)) = frame.query_selector(".current mark") else { return };
        let mark: HtmlElement = mark.unchecked_into();
        let (width, height) = (frame.client_width(), frame.client_height());
        if mark.offset_left() + mark.offset_width() > width {
            frame.set_scroll_left(mark.offset_left() - width / 3);
        }
        if mark.offset_top() + mark.offset_height() > frame.scroll_top() + height {
            frame.set_scroll_top(mark.offset_top() - height / 3);
        }
    }

    fn note_rows_in_sight(self, y: i32) -> (u64, u64) {
        let in_sight = (self.row_at(y), self.row_at(y + self.height()));
        self.viewer.in_sight.set(in_sight);
        in_sight
    }

    fn on_scroll(self) {
        self.settle();
        let (Some(frame), Some(list)) = (self.frame.get_untracked(), self.list.get_untracked()) else {
            return;
        };
        let (y, height, window) = (frame.scroll_top(), self.height(), self.window.get_untracked());
        let (top, bottom) = (list.offset_top(), list.offset_top() + list.offset_height());
        let count = self.viewer.rows.get_untracked().count();
        let rows_in = |pixels: i32| (f64::from(pixels) / untrack(|| self.spacer_row_px())) as u64;
        if window.end < count && y + height >= frame.scroll_height() - 1 {
            return self.make(Move::ToShare(1.0));
        } else if y + height <= top || (y <= 0 && window.start > 0) {
            return self.place(rows_in(y), 0);
        } else if y >= bottom && window.end < count {
            return self.place((window.end + rows_in(y - bottom)).min(count - 1), 0);
        }
        let (first, last) = self.note_rows_in_sight(y);
        // A row that was placed on purpose stays the anchor while it is in sight.
        let (Anchor::Hold { line, .. } | Anchor::Place { line, .. }) = self.anchor.get_value();
        let placed = self.viewer.rows.get_untracked().index_of(line);
        let held = placed.clamp(first, last);
        if let Some(row) = self.element(held) {
            let line = if held == placed { line } else { self.line_of(held) };
            self.anchor.set_value(Anchor::Hold { line, top: row.offset_top() });
        }
        let near_start = window.start > 0 && first < window.start + SPARE_ROWS / 2;
        if near_start || (window.end < count && last + SPARE_ROWS / 2 > window.end) {
            self.draw_around(first, SPARE_ROWS);
        }
    }
}

#[component]
pub fn Scroller(viewer: Viewer, search: Search) -> impl IntoView {
    let scroll = Scroll {
        viewer,
        frame: NodeRef::new(),
        list: NodeRef::new(),
        window: RwSignal::new(0..0),
        anchor: StoredValue::new(Anchor::Place { line: 1, below: 0 }),
        unsettled: StoredValue::new(false),
    };
    Effect::new(move || {
        viewer.rows.track();
        viewer.wrap.track();
        viewer.wanted_move.track();
        if scroll.frame.get().is_some() {
            viewer
                .wanted_move
                .write_untracked()
                .take()
                .map_or_else(|| scroll.stay(), |wanted| scroll.make(wanted));
        }
    });
    on_window(ev::resize, move |_| scroll.on_scroll());

    let drawn = Memo::new(move |_| {
        let (rows, file) = (viewer.rows.get(), viewer.file.get());
        scroll.window.get().map_while(|index| Some((file, rows.get(index)?))).collect::<Vec<_>>()
    });
    Effect::new(move || {
        let is_line = |&(_, row): &(usize, Row)| matches!(row, Row::Line(_)).then(|| row.line());
        viewer.fetch(drawn.with(|rows| rows.iter().filter_map(is_line).collect()));
        // Text that has just arrived may wrap.
        scroll.settle_soon();
    });
    look_closer(viewer, move || {
        drawn.with(|rows| {
            let has_unlisted = rows.iter().any(|(_, row)| matches!(row, Row::Unlisted(_)));
            let (first, last) = (rows.first()?.1.line(), rows.last()?.1.line());
            has_unlisted.then_some(LineRange { first, last })
        })
    });

    let spacer = move |rows: u64| format!("{}px", (rows as f64 * scroll.spacer_row_px()) as u64);
    let digits = move || {
        let lines =
            viewer.job.with_report(|report| report.files.get(viewer.file.get()).map(|file| file.lines));
        format!("{}ch", lines.unwrap_or(0).max(10).ilog10() + 1)
    };
    let on_key = move |event: KeyboardEvent| {
        if let Some(end) = ["Home", "End"].iter().position(|&key| key == event.key()) {
            event.prevent_default();
            scroll.make(Move::ToShare(end as f64));
        }
    };
    view! {
        <div
            class="log-frame"
            class:wrap=move || viewer.wrap.get()
            style=("--digits", digits)
            role="group"
            aria-label="Lines of the log"
            tabindex="0"
            node_ref=scroll.frame
            on:scroll=move |_| scroll.on_scroll()
            on:keydown=on_key
        >
            <div style:height=move || spacer(scroll.window.get().start) />
            <div class="log-rows" node_ref=scroll.list>
                <For each=move || drawn.get() key=|&row| row children=move |(file, row)| row_view(viewer, search, file, row) />
            </div>
            <div style:height=move || spacer(viewer.rows.get().count().saturating_sub(scroll.window.get().end)) />
        </div>
    }
}
