//! Finds the lines of the process that is to be shown alone.

use std::sync::Arc;

use firstfault_protocol::{Find, LineRange, Process, Query, Reach};
use leptos::prelude::*;

use super::matches::Matches;
use super::state::Viewer;

/// What [`follow_process`] last saw.
#[derive(Clone, Copy)]
struct Seen {
    process: Option<Process>,
    file: usize,
    /// The file that was on show before the filter began, or that the user has chosen since.
    chosen_file: usize,
}

/// Keeps the viewer's filter in step with the job's process and the file on show.
pub fn follow_process(viewer: Viewer) {
    // A file that the filter has just opened. Typing 12 passes through rank 1, whose file nobody chose.
    let led_to = StoredValue::new(None);
    Effect::new(move |last: Option<Seen>| {
        let (file, process) = (viewer.file.get(), viewer.job.process.get());
        viewer.filtering.cancel();
        viewer.listing.cancel();
        viewer.checking.cancel();
        let was_led = led_to.get_value() == Some(file);
        led_to.set_value(None);
        let chosen_file = match last {
            Some(last) if process.is_some() && (was_led || file == last.file) => last.chosen_file,
            _ => file,
        };
        // A process that has just been chosen leads to its lines, but a file that has been chosen stays.
        let leads = last.map_or_else(|| !is_at_linked_lines(viewer), |last| last.process != process);
        if process.is_some() && (leads || viewer.process_lines.with_untracked(Option::is_none)) {
            let (file, reach) = if leads { (chosen_file, Reach::LikeliestFile) } else { (file, Reach::File) };
            find(viewer, Find { file, query: Query { process, ..Query::default() }, reach }, led_to);
        }
        Seen { process, file, chosen_file }
    });
}

/// Whether the selected lines are those that a shared link names.
fn is_at_linked_lines(viewer: Viewer) -> bool {
    let linked = viewer.job.diagnosis.with_untracked(|diagnosis| diagnosis.link.as_ref()?.view.lines);
    linked.is_some() && linked == viewer.job.lines.get_untracked()
}

fn find(viewer: Viewer, call: Find, led_to: StoredValue<Option<usize>>) {
    let query = call.query.clone();
    viewer.filtering.run(call, move |found| match found {
        Ok(found) => {
            let file = found.file;
            viewer.filtered.set(Some(Arc::new(Matches::new(query, found))));
            if file != viewer.file.get_untracked() {
                led_to.set_value(Some(file));
                viewer.open_file(file);
            }
        }
        Err(failure) => viewer.fail(&failure),
    });
}

/// Lists the process's lines wherever rows that are only counted come to be drawn. `unlisted` gives their extent.
pub fn look_closer(viewer: Viewer, unlisted: impl Fn() -> Option<LineRange> + 'static) {
    let asked_for = StoredValue::new(LineRange { first: 0, last: 0 });
    Effect::new(move || {
        let (Some(lines), Some(matches)) = (unlisted(), viewer.process_lines.get()) else { return };
        let asked = asked_for.get_value();
        if viewer.listing.is_busy() && asked.first <= lines.first && lines.last <= asked.last {
            return;
        }
        let part = matches.around(lines);
        asked_for.set_value(part);
        viewer.listing.run(matches.closer_look(part), move |found| match found {
            Ok(detail) => viewer.filtered.set(Some(Arc::new(matches.with_detail(part, detail)))),
            Err(failure) => viewer.fail(&failure),
        });
    });
}
