//! The [`Tab`]: the jobs that are held in memory, and which of them the history is at.

use std::sync::Arc;

use firstfault::internal::sequel::disowned_keys;
use firstfault_protocol::{Diagnosis, JobId, Show};
use js_sys::Date;
use leptos::prelude::*;

use crate::browser::page_address;
use crate::history::{self, Place};
use crate::job::Job;
use crate::selection::Selection;
use crate::share::Choices;
use crate::source::Source;
use crate::worker;

/// Each job costs the worker its analysis, and the browser what was pasted.
pub const MOST_JOBS: usize = 10;

/// A job to come back to.
#[derive(Clone)]
pub struct HeldJob {
    pub id: JobId,
    pub source: Source,
    pub diagnosis: Arc<Diagnosis>,
    selection: Selection,
    pub choices: Choices,
    /// Whether the worker holds it too. One that took over from a dead worker does not.
    pub is_loaded: bool,
}

#[derive(Clone, Copy)]
pub struct Tab {
    job: Job,
    /// The job that was shown longest ago comes first, and is the first to be dropped.
    pub held: RwSignal<Vec<HeldJob>, LocalStorage>,
    pub place: RwSignal<Place>,
    /// The job on show, and `None` on the start page. It is set anew whenever the result is to be drawn afresh.
    pub shown: RwSignal<Option<JobId>>,
    /// Each job that became part of another, and that other. The history may still have entries for the first.
    merged: StoredValue<Vec<(JobId, JobId)>>,
    last_id: StoredValue<u64>,
}

impl Tab {
    pub fn new(job: Job) -> Self {
        history::take_over_scrolling();
        Self {
            job,
            held: RwSignal::new_local(Vec::new()),
            place: RwSignal::new(Place::Start),
            shown: RwSignal::new(None),
            merged: StoredValue::default(),
            // Entries outlive a reload, and must not name the jobs that come after it.
            last_id: StoredValue::new(Date::now() as u64),
        }
    }

    pub fn get(self, id: JobId) -> Option<HeldJob> {
        self.held.with_untracked(|held| held.iter().find(|job| job.id == id).cloned())
    }

    /// The job on show. It tracks which that is.
    pub fn on_show(self) -> Option<HeldJob> {
        self.get(self.shown.get()?)
    }

    /// Whether the history is at a job that is no longer held. It tracks that.
    pub fn is_at_lost_job(self) -> bool {
        self.place.get().job().is_some() && self.shown.get().is_none()
    }

    /// What the history's current entry stands for, if it has been told.
    pub fn current_place(self) -> Option<Place> {
        let place = Place::current()?;
        let merger = self.merged.get_value().into_iter().find(|&(from, _)| Some(from) == place.job());
        Some(merger.map_or(place, |(_, into)| Place::Verdict(into)))
    }

    /// The keys of the frames that the user has disowned in a job.
    pub fn disowned(self, id: JobId) -> Vec<String> {
        self.put_away();
        self.get(id).map(|job| disowned_keys(&job.diagnosis.report)).unwrap_or_default()
    }

    pub fn new_id(self) -> JobId {
        self.last_id.update_value(|id| *id += 1);
        JobId(self.last_id.get_value())
    }

    /// Holds a job, in place of any with that id. Until it is shown, the page does not change.
    pub fn hold(self, id: JobId, source: Source, diagnosis: Diagnosis) {
        self.put_away();
        let selection = Selection::opening(&diagnosis);
        let choices = self.get(id).map(|job| job.choices).unwrap_or_default();
        let source = source.settled(&diagnosis.copies);
        let job = HeldJob { id, source, diagnosis: Arc::new(diagnosis), selection, choices, is_loaded: true };
        self.forget(id);
        self.held.update(|held| {
            held.push(job);
            held.drain(..held.len().saturating_sub(MOST_JOBS));
        });
        if self.shown.get_untracked() == Some(id) {
            // Or what is on the page would be put away over it.
            self.shown.update_untracked(|shown| *shown = None);
        }
    }

    /// Drops a job whose input another has taken in, and hands that one its entries.
    pub fn merge(self, from: JobId, into: JobId) {
        if let (Some(from), Some(into)) = (self.get(from), self.get(into)) {
            into.choices.take_in(&from.choices);
        }
        self.forget(from);
        self.merged.update_value(|merged| merged.push((from, into)));
    }

    fn forget(self, id: JobId) {
        self.held.update(|held| held.retain(|job| job.id != id));
    }

    /// Notes that the worker has died.
    pub fn unload(self) {
        self.held.update(|held| {
            for job in held {
                job.is_loaded = false;
            }
        });
    }

    /// Shows a held job as it was left. `is_fresh` says that the worker has just made it.
    pub fn show(self, id: JobId, is_fresh: bool) {
        self.put_away();
        let Some(job) = self.get(id) else { return self.shown.set(None) };
        self.forget(id);
        self.job.open(job.diagnosis.clone(), job.selection.clone());
        self.held.update(|held| held.push(job));
        let held = self.held.with_untracked(|held| held.iter().map(|job| job.id).collect());
        // Calls keep their order, so all that the new result asks is about this job.
        worker::tell(Show { job: id, is_fresh, held });
        self.shown.set(Some(id));
    }

    /// Shows the start page.
    pub fn show_none(self) {
        self.put_away();
        if self.shown.get_untracked().is_some() {
            self.shown.set(None);
        }
    }

    /// Moves the history on to `place`.
    pub fn enter(self, place: Place) {
        let left = self.place.get_untracked();
        // The entries of one job share its address, which may be its link.
        let address = (place.job() != left.job() || left.job().is_none()).then(page_address);
        if left == Place::NewLog {
            place.replace(address.as_deref());
        } else {
            place.push(address.as_deref());
        }
        self.place.set(place);
    }

    /// Has the history's current entry stand for `place`.
    pub fn stay_as(self, place: Place) {
        place.replace(None);
        self.place.set(place);
    }

    fn put_away(self) {
        let shown = self.shown.get_untracked();
        self.held.update_untracked(|held| {
            if let Some(left) = held.iter_mut().find(|job| Some(job.id) == shown) {
                left.diagnosis = self.job.diagnosis.get_untracked();
                left.selection = self.job.selection();
            }
        });
    }
}
