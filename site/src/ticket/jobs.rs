//! The jobs of a folder, grouped by their faults, as a table that opens each.

use std::sync::Arc;

use firstfault::internal::present::JobGroup;
use firstfault::internal::shared_folder;
use firstfault_protocol::{Choice, JobTable, TallyJobs};
use leptos::prelude::*;

use crate::job::Job;
use crate::session::{Goal, Session};
use crate::source::Source;
use crate::ui::{count_of, grouped, prose};
use crate::worker::Slot;

/// The jobs of a group that are listed at first, and how many more each click adds.
const FIRST_LISTED: usize = 6;
const MORE_LISTED: usize = 200;

#[component]
pub fn OtherJobs() -> impl IntoView {
    let (session, job) = (Session::get(), Job::get());
    let diagnosis = job.diagnosis.get_untracked();
    let source = untrack(|| session.tab.on_show()).filter(|_| diagnosis.table_jobs > 1)?.source;
    let (table, slot, failure) = (RwSignal::from(source.table.clone()), Slot::new(), RwSignal::new(None));
    let choice = diagnosis.report.inventory.as_ref().and_then(|inventory| inventory.choice.clone());
    let is_open = RwSignal::new(choice.is_some());
    Effect::new(move || {
        if is_open.get() && table.with_untracked(Option::is_none) {
            slot.run(TallyJobs, move |tallied| match tallied {
                Ok(tallied) => table.set(Some(Arc::new(tallied))),
                Err(why) => failure.set(Some(why.to_string())),
            });
        }
    });
    let source = StoredValue::new_local(source);
    let open = Callback::new(move |name: String| {
        let source = source.get_value();
        let choice = Choice { job: Some(name), ..source.choice.clone() };
        session.read(Source { choice, ..source }, Goal::NewJob { follows: None });
    });
    let count = diagnosis.table_jobs as u64;
    let content = move || match (table.get(), failure.get()) {
        (Some(table), _) => groups(table, diagnosis.name_in_table.clone(), open),
        (None, Some(why)) => view! { <p role="alert">{why}</p> }.into_any(),
        (None, None) => {
            let percent = move || slot.progress.get().map(|progress| format!(" {}%", progress.percent()));
            view! { <p role="status">"Reading " {count_of(count, "job")} "…" {percent}</p> }.into_any()
        }
    };
    let summary = choice.unwrap_or_else(|| {
        format!("These are read as one job. Take them as {} instead?", count_of(count, "job"))
    });
    let toggle = move |event: web_sys::Event| {
        is_open.set(event_target::<web_sys::Element>(&event).has_attribute("open"))
    };
    Some(view! {
        <details class="files jobs" data-testid="jobs" open=is_open.get_untracked() on:toggle=toggle>
            <summary>{summary}</summary>
            {content}
        </details>
    })
}

fn groups(table: Arc<JobTable>, current: Option<String>, open: Callback<String>) -> AnyView {
    let rows = (0..table.many.groups.len()).map(|at| group(table.clone(), at, current.clone(), open));
    view! {
        <div class="jobs-table" role="group" aria-label="Jobs" tabindex="0">
            <table>
                <caption>{table.many.headline.clone()}</caption>
                <thead><tr><th>"Jobs"</th><th>"First fault"</th><th>"Open"</th></tr></thead>
                <tbody>{rows.collect_view()}</tbody>
            </table>
        </div>
        {table.many.hosts.clone().map(|hosts| view! { <p>"Hosts that recur, over all faults: " {hosts}</p> })}
    }
    .into_any()
}

fn group(table: Arc<JobTable>, at: usize, current: Option<String>, open: Callback<String>) -> AnyView {
    let JobGroup { heading, blame, hosts, fingerprint, jobs } = table.many.groups[at].clone();
    let (count, listed) = (jobs.len(), RwSignal::new(FIRST_LISTED));
    let folder = shared_folder(table.names.iter().map(String::as_str)).len();
    let links = move || {
        let link = |&job: &usize| {
            let name = table.names[job].clone();
            let (label, is_current) = (name[folder..].to_owned(), current.as_ref() == Some(&name));
            view! {
                <button class="link" aria-current=is_current.then_some("true") on:click=move |_| open.run(name.clone())>
                    {label}
                </button>
            }
        };
        jobs.iter().take(listed.get()).map(link).collect_view()
    };
    let more = move || {
        let label = format!("and {} more", grouped(count.checked_sub(listed.get() + 1)? as u64 + 1));
        Some(
            view! { <button class="link plain" on:click=move |_| *listed.write() += MORE_LISTED>{label}</button> },
        )
    };
    let details = [blame.map(|blame| format!("at {blame}")), hosts.map(|hosts| format!("on {hosts}"))];
    view! {
        <tr data-role=if fingerprint.is_some() { "primary" } else { "noise" }>
            <td>{grouped(count as u64)}</td>
            <td title=fingerprint.clone().map(|fingerprint| format!("Fingerprint {fingerprint}"))>
                {prose(&heading)}
                <span>{details.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</span>
            </td>
            <td><div>{links} {more}</div></td>
        </tr>
    }
    .into_any()
}
