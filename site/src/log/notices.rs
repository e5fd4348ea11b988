//! What the viewer says above and below the lines.

use firstfault_protocol::Process;
use leptos::prelude::*;

use super::state::{FRAME, Viewer};
use crate::ui::{Icon, count_of, icon, prose, role_mark, role_name};
use crate::views::{codes_of_finding, focus};
use crate::worker::Slot;

/// Why fewer lines are on show than the file has.
#[component]
pub fn Notices(viewer: Viewer) -> impl IntoView {
    let trouble = move || {
        viewer.trouble.get().map(|why| {
            view! { <p class="log-notice" role="alert">{why} " The diagnosis stands, and the lines that it cites are shown."</p> }
        })
    };
    let filter = move || {
        let (found, name) = (viewer.process_lines.get()?, process_name(viewer.job.process.get()?));
        let (said, undo) = match found.rows.count() {
            0 => (format!("No line here is known to be from {name}, so all are shown."), "Dismiss"),
            lines => (format!("{} from or about {name}.", count_of(lines, "line")), "Show all"),
        };
        let show_all = move |_| {
            focus::now(FRAME);
            viewer.job.process.set(None);
        };
        Some(
            view! { <p class="log-notice" role="status">{said} " " <button class="link" on:click=show_all>{undo}</button></p> },
        )
    };
    view! { {trouble} {filter} }
}

fn process_name(process: Process) -> String {
    match (process.rank, process.pid) {
        (Some(rank), Some(pid)) if rank.0 == pid.0 => format!("rank or pid {rank}"),
        (Some(rank), Some(pid)) => format!("rank {rank} (pid {pid})"),
        (Some(rank), None) => format!("rank {rank}"),
        (None, pid) => pid.map(|pid| format!("pid {pid}")).unwrap_or_default(),
    }
}

/// How far a long read has come.
#[component]
pub fn Busy(call: Slot, doing: &'static str) -> impl IntoView {
    move || {
        let progress = call.progress.get()?;
        Some(view! { <p class="log-busy">{format!("{doing}… {}%", progress.percent())}</p> })
    }
}

/// What the clicked line is. On a phone the verdict, which says more, is out of sight.
#[component]
pub fn Explanation(viewer: Viewer) -> impl IntoView {
    let job = viewer.job;
    let close = move |_| {
        focus::now(FRAME);
        viewer.explained.set(None);
    };
    move || {
        let mark = viewer.explained.get().filter(|mark| mark.finding == job.finding.get())?;
        job.with_finding(|finding| {
            let relation = if mark.role.is_some() { role_name(finding) } else { "Cited for" };
            view! {
                <div class="log-explanation" role="status" data-role=finding.role.name()>
                    {role_mark(finding.role)}
                    <p>
                        <strong>{relation} ": " {prose(&finding.title)}</strong>
                        <span>{prose(&finding.explanation)}</span>
                        <span>{codes_of_finding(job)}</span>
                    </p>
                    <button class="button quiet" aria-label="Close" on:click=close>
                        {icon(Icon::Close)}
                    </button>
                </div>
            }
        })
    }
}
