//! What the page says of the tab's other jobs.

use firstfault::internal::present::NoFault;
use firstfault_protocol::Diagnosis;
use leptos::prelude::*;

use crate::session::{Goal, Session};
use crate::tab::{HeldJob, MOST_JOBS};
use crate::ui::{Icon, extent, icon, prose};

/// The held jobs, latest first. A new entry in the history cuts off those ahead of it, so Back may not reach all.
#[component]
pub fn EarlierJobs() -> impl IntoView {
    let session = Session::get();
    let item = move |job: &HeldJob| {
        let id = job.id;
        view! {
            <li>
                <button on:click=move |_| session.reopen(id)>
                    <strong>{title(&job.diagnosis)}</strong>
                    <span>{extent(&job.diagnosis)}</span>
                </button>
            </li>
        }
    };
    let items: Vec<_> = session.tab.held.with_untracked(|held| held.iter().rev().map(item).collect());
    (!items.is_empty()).then(|| {
        view! {
            <h2>"Earlier in this tab"</h2>
            <ul class="earlier" aria-label="Earlier in this tab">{items}</ul>
        }
    })
}

/// Says that the history has come to a job that is gone.
#[component]
pub fn LostJob() -> impl IntoView {
    let tab = Session::get().tab;
    move || {
        let why = format!(
            "The job that was here is gone. Logs are held in memory only: the last {MOST_JOBS}, until the page is \
             reloaded or left."
        );
        tab.is_at_lost_job().then(|| view! { <div class="notice" role="status"><p>{why}</p></div> })
    }
}

/// After a paste on an open job: offers to make the new job part of that one.
#[component]
pub fn MergeOffer() -> impl IntoView {
    let session = Session::get();
    move || {
        let last = session.tab.get(session.offer.get()?)?;
        let new = session.tab.on_show()?;
        let merge = move |_| session.read(new.source.clone(), Goal::Merge { from: new.id, into: last.id });
        Some(view! {
            <div class="notice" role="status">
                <p>
                    "This paste is a new job, and Back returns to the last one (" {extent(&last.diagnosis)} "). "
                    <button class="link" on:click=merge>"Add it to the last job instead"</button>
                </p>
                <button class="button quiet" aria-label="Dismiss" on:click=move |_| session.offer.set(None)>
                    {icon(Icon::Close)}
                </button>
            </div>
        })
    }
}

fn title(Diagnosis { report, .. }: &Diagnosis) -> AnyView {
    prose(report.primary().map_or(NoFault::of(report.outcome).title, |finding| &finding.title))
}
