//! Search within the file on show.

use std::sync::Arc;
use std::time::Duration;

use firstfault::report::Span;
use firstfault_protocol::{Find, LineRange, Query, Reach};
use leptos::html::Input;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::matches::Matches;
use super::rows::{Row, Rows};
use super::state::Viewer;
use crate::browser::after;
use crate::keys::on_key;
use crate::ui::{Icon, grouped, icon};
use crate::worker::Slot;

/// How long typing must pause before the file is read again.
const PAUSE: Duration = Duration::from_millis(120);

#[derive(Clone, Copy)]
pub struct Search {
    viewer: Viewer,
    pub needle: RwSignal<String>,
    pub found: RwSignal<Option<Arc<Matches>>>,
    /// The matching line that was last moved to.
    pub current: RwSignal<Option<u64>>,
    slot: Slot,
}

impl Search {
    pub fn new(viewer: Viewer) -> Self {
        let (needle, found, current) = (RwSignal::default(), RwSignal::new(None), RwSignal::new(None));
        let search = Self { viewer, needle, found, current, slot: Slot::new() };
        // A process with no lines hides none.
        let process = Memo::new(move |_| {
            let has_none = viewer.process_lines.get().is_some_and(|lines| lines.is_empty());
            if has_none { None } else { viewer.job.process.get() }
        });
        Effect::new(move |last_text: Option<String>| {
            let (file, query) = (viewer.file.get(), Query { text: needle.get(), process: process.get() });
            let text = query.text.clone();
            // A link into another file changes the search too, and must not be overruled by it.
            let is_typed = last_text.is_some_and(|last| last != text);
            search.slot.cancel();
            found.set(None);
            current.set(None);
            if text.is_empty() {
                viewer.cut_lines_around("");
            } else {
                after(PAUSE, move || search.run(Find { file, query, reach: Reach::File }, is_typed));
            }
            text
        });
        search
    }

    fn run(self, find: Find, then_move: bool) {
        let query = find.query.clone();
        self.viewer.cut_lines_around(&query.text);
        self.slot.run(find, move |found| match found {
            Ok(found) => {
                self.found.set(Some(Arc::new(Matches::new(query, found))));
                if then_move {
                    self.step(true);
                }
            }
            Err(failure) => self.viewer.fail(&failure),
        });
    }

    fn step(self, forward: bool) {
        let Some(found) = self.found.get_untracked() else { return };
        match neighbour(&found.rows, self.place(forward), forward) {
            Some(Row::Line(line)) => {
                self.current.set(Some(line));
                self.viewer.move_to(Span::line(found.file, line));
                self.viewer.match_to_show.set_value(Some(line));
            }
            Some(row) => {
                let part = found.around(LineRange { first: row.line(), last: row.line() });
                self.slot.run(found.closer_look(part), move |detail| match detail {
                    Ok(detail) => {
                        self.found.set(Some(Arc::new(found.with_detail(part, detail))));
                        self.step(forward);
                    }
                    Err(failure) => self.viewer.fail(&failure),
                });
            }
            None => {}
        }
    }

    /// The line to step from: the current match, unless the user has left it for somewhere else.
    fn place(self, forward: bool) -> u64 {
        let (rows, (first, last)) = (self.viewer.rows.get_untracked(), self.viewer.in_sight.get_untracked());
        let is_on_the_way = self.viewer.match_to_show.get_value().is_some();
        match self.current.get_untracked() {
            Some(line) if is_on_the_way || (first..=last).contains(&rows.index_of(line)) => line,
            _ => rows.get(first).map_or(1, Row::line) - u64::from(forward),
        }
    }

    fn tally(self) -> Option<String> {
        if let Some(progress) = self.slot.progress.get() {
            return Some(format!("{}%", progress.percent()));
        }
        let found = self.found.get()?;
        let total = grouped(found.rows.count());
        Some(match self.current.get() {
            _ if found.is_empty() => "No match".to_owned(),
            Some(line) => format!("{} of {total}", grouped(found.rows.index_of(line) + 1)),
            None => total,
        })
    }
}

/// The match that comes after or before `line`, going round at the ends.
fn neighbour(matches: &Rows, line: u64, forward: bool) -> Option<Row> {
    let last = matches.count().checked_sub(1)?;
    let last_line = matches.get(last)?.line();
    matches.get(match forward {
        true if line >= last_line => 0,
        true => matches.index_of(line + 1),
        false if line > last_line => last,
        false => matches.index_of(line).checked_sub(1).unwrap_or(last),
    })
}

#[component]
pub fn SearchField(search: Search) -> impl IntoView {
    let field = NodeRef::<Input>::new();
    on_key("/", move || {
        if let Some(field) = field.get_untracked() {
            let _ = field.focus();
            field.select();
        }
    });
    let on_keydown = move |event: KeyboardEvent| match event.key().as_str() {
        "Enter" => search.step(!event.shift_key()),
        "Escape" => {
            search.needle.set(String::new());
            field.get_untracked().inspect(|field| drop(field.blur()));
        }
        _ => {}
    };
    let stepper = move |label: &'static str, shape, forward| {
        view! {
            <button class="button quiet" aria-label=label title=label on:click=move |_| search.step(forward)>
                {icon(shape)}
            </button>
        }
    };
    view! {
        <div class="field log-search">
            {icon(Icon::Search)}
            <input
                type="search"
                aria-label="Search the log"
                placeholder="Search"
                spellcheck="false"
                autocomplete="off"
                disabled=move || search.viewer.trouble.with(Option::is_some)
                node_ref=field
                prop:value=move || search.needle.get()
                on:input=move |event| search.needle.set(event_target_value(&event))
                on:keydown=on_keydown
            />
            <span class="log-tally" role="status">{move || search.tally()}</span>
            <Show when=move || search.found.get().is_some_and(|found| !found.is_empty())>
                {stepper("Previous match", Icon::Up, false)}
                {stepper("Next match", Icon::Down, true)}
            </Show>
        </div>
    }
}

#[cfg(test)]
mod tests {
    use firstfault_protocol::Stretch;

    use super::*;

    #[test]
    fn steps_through_runs_and_round_the_ends() {
        let runs = LineRange::runs([3, 4, 9]).into_iter();
        let stretches: Vec<_> = runs.map(|lines| Stretch { lines, matches: lines.count() }).collect();
        let step = |line, forward| neighbour(&Rows::of_matches(&stretches), line, forward).map(Row::line);
        assert_eq!([0, 3, 4, 9].map(|line| step(line, true)), [3, 4, 9, 3].map(Some));
        assert_eq!([0, 3, 4, 9, 10].map(|line| step(line, false)), [9, 9, 3, 4, 9].map(Some));
        assert_eq!(neighbour(&Rows::default(), 1, true), None);
    }
}
