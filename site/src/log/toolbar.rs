//! The viewer's controls.

use firstfault::Report;
use firstfault::report::{Pid, Rank};
use firstfault_protocol::Process;
use leptos::prelude::*;

use super::search::{Search, SearchField};
use super::state::Viewer;
use crate::keys::on_key;

/// Files listed in the switch, besides those that the report cites.
const LISTED_FILES: usize = 2000;

#[component]
pub fn Toolbar(viewer: Viewer, search: Search, children: Children) -> impl IntoView {
    let toggle = |label: &'static str, key: &'static str, state: RwSignal<bool>| {
        let flip = move || state.update(|on| *on = !*on);
        on_key(key, flip);
        view! {
            <button class="button" title=format!("{label} ({key})") aria-pressed=move || state.get().to_string() on:click=move |_| flip()>
                {label}
            </button>
        }
    };
    view! {
        <div class="log-toolbar">
            <FileSwitch viewer />
            <SearchField search />
            <ProcessField viewer />
            {toggle("Evidence only", "e", viewer.evidence_only)}
            {toggle("Wrap", "w", viewer.wrap)}
            {children()}
        </div>
    }
}

#[component]
fn FileSwitch(viewer: Viewer) -> impl IntoView {
    let switch = move |event| viewer.open_file(event_target_value(&event).parse().unwrap_or(0));
    let options = move |report: &Report| {
        let first_fault = report.primary().and_then(|finding| finding.evidence.first()).map(|span| span.file);
        let is_cited = |index| report.excerpts.binary_search_by_key(&index, |kept| kept.file).is_ok();
        let listed =
            report.files.iter().enumerate().filter(|&(index, _)| index < LISTED_FILES || is_cited(index));
        listed
            .map(|(index, file)| {
                let label = format!("{}{}", file.name, if first_fault == Some(index) { " (first fault)" } else { "" });
                view! { <option value=index prop:selected=move || viewer.file.get() == index>{label}</option> }
            })
            .collect_view()
    };
    move || {
        viewer.job.with_report(|report| {
            (report.files.len() > 1)
                .then(|| view! { <select class="field" aria-label="File" on:change=switch>{options(report)}</select> })
        })
    }
}

/// The process that a typed number means: one that a finding names, or else any with that rank or pid.
fn process_numbered(report: &Report, number: u32) -> Process {
    let (rank, pid) = (Some(Rank(number)), Some(Pid(number)));
    let named = report.findings.iter().find(|finding| finding.rank == rank || finding.pid == pid);
    named.map_or(Process { rank, pid }, |finding| Process { rank: finding.rank, pid: finding.pid })
}

#[component]
fn ProcessField(viewer: Viewer) -> impl IntoView {
    let job = viewer.job;
    let typed = RwSignal::new(String::new());
    let meant = move || {
        let number = typed.get_untracked().trim().parse().ok()?;
        Some(process_numbered(&job.diagnosis.get_untracked().report, number))
    };
    Effect::new(move || {
        let process = job.process.get();
        if process != meant() {
            let number = process.and_then(|it| it.rank.map(|rank| rank.0).or(it.pid.map(|pid| pid.0)));
            typed.set(number.map(|number| number.to_string()).unwrap_or_default());
        }
    });
    view! {
        <input
            class="field log-process"
            aria-label="Show only this rank or pid"
            title="Show only the lines of this rank or pid"
            placeholder="Rank or pid"
            inputmode="numeric"
            autocomplete="off"
            disabled=move || viewer.trouble.with(Option::is_some)
            prop:value=move || typed.get()
            on:input=move |event| {
                typed.set(event_target_value(&event));
                job.process.set(meant());
            }
        />
    }
}
