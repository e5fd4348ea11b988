//! Moves between the start page and the jobs that the tab holds, and asks before the tab is left.

use firstfault_protocol::JobId;
use leptos::ev;
use leptos::prelude::*;

use crate::browser::on_window;
use crate::history::Place;
use crate::session::{Goal, Session};
use crate::source::Source;

impl Session {
    /// Goes to the start page. Back returns to the job.
    pub fn close(self) {
        if self.tab.place.get_untracked().job().is_some() {
            self.tab.enter(Place::NewLog);
        }
        self.turn_to(None);
    }

    /// Goes to a held job, in a new entry.
    pub fn reopen(self, job: JobId) {
        self.tab.enter(Place::Verdict(job));
        self.turn_to(Some(job));
    }

    /// Shows what the history's current entry stands for. `link` is the one in its address.
    pub fn arrive(self, link: Option<String>) {
        let (tab, place) = (self.tab, self.tab.current_place());
        let held = place.and_then(Place::job).filter(|&job| tab.get(job).is_some());
        // A link that is still being opened belongs to the entry that was left.
        if self.pending().is_some_and(|attempt| matches!(attempt.goal, Goal::ThisEntry)) {
            self.cancel();
        }
        match (place, link) {
            (_, Some(link)) if held.is_none() => {
                // Until the link opens, and if it never does, its entry has no job.
                tab.stay_as(Place::Start);
                self.turn_to(None);
                self.read(Source::of_link(link), Goal::ThisEntry);
            }
            (Some(place), _) => {
                tab.place.set(place);
                // Between a job's verdict and its log, nothing is drawn afresh or cancelled.
                if held.is_none() || held != tab.shown.get_untracked() {
                    self.turn_to(held);
                }
            }
            // An address such as the catalogue's opens over whatever is on show.
            (None, _) => tab.stay_as(tab.place.get_untracked()),
        }
    }

    fn turn_to(self, job: Option<JobId>) {
        self.cancel();
        self.alert.set(None);
        self.offer.set(None);
        let Some(job) = job.and_then(|job| self.tab.get(job)) else { return self.tab.show_none() };
        self.tab.show(job.id, false);
        if job.is_loaded {
            self.death.set(None);
        } else {
            self.read(Source::default(), Goal::MoreOf(job.id));
        }
    }

    /// Has the browser ask before it closes, leaves or reloads a page that holds pasted text.
    pub fn guard_pasted_text(self) {
        let has_pasted_text = Memo::new(move |_| {
            self.tab.held.with(|held| held.iter().any(|job| job.source.is_pasted))
                || self.attempt.get().is_some_and(|attempt| attempt.input.is_pasted)
        });
        // Only while needed: some browsers do not keep a page with this listener for Back.
        Effect::new(move || {
            if has_pasted_text.get() {
                on_window(ev::beforeunload, |event| {
                    event.prevent_default();
                    // Chrome before 119 goes by this alone.
                    event.set_return_value("unsaved");
                });
            }
        });
    }
}
