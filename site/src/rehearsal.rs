//! Builds a result once, out of sight, so that the browser has compiled that code before the user is waiting.

use firstfault_protocol::Rehearse;
use leptos::prelude::*;

use crate::catalogue::Catalogue;
use crate::chain::Chain;
use crate::job::Job;
use crate::log::LogViewer;
use crate::selection::Selection;
use crate::session::Session;
use crate::verdict::Verdict;
use crate::worker;

pub async fn run(session: Session) {
    let Ok(diagnosis) = worker::call(Rehearse).await else { return };
    let stage = Owner::new();
    stage.with(|| {
        let job = Job::new();
        let selection = Selection::opening(&diagnosis);
        job.open(diagnosis.into(), selection);
        provide_context(job);
        provide_context(session);
        provide_context(Catalogue::default());
        drop(view! { <Verdict /> <Chain /> <LogViewer /> }.into_any().build());
    });
    stage.cleanup();
}
