//! What is selected in the [`Job`], as a link's [`View`].

use firstfault::internal::share::View;
use leptos::prelude::*;

use crate::job::Job;

/// The sender's view.
pub fn capture(job: Job, note: String) -> View {
    job.selection().into_view(&job.diagnosis.get_untracked().report, note)
}
