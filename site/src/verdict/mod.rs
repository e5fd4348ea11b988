//! The verdict: the five answers for the selected finding, or what to do when there is no fault.

mod answers;
mod headline;
mod no_fault;
mod reply;

use firstfault::Report;
use leptos::prelude::*;

use crate::catalogue::lesson;
use crate::job::Job;
use crate::session::Session;
use crate::ui::{Icon, icon, prose};
use crate::views::focus;

#[component]
pub fn Verdict() -> impl IntoView {
    let (session, job) = (Session::get(), Job::get());
    let class = move || {
        let class = job.with_report(|report| report.primary().map_or("none", |finding| finding.class.id()));
        session.progress.with(Option::is_none).then_some(class)
    };
    let selected = Memo::new(move |_| job.finding.get());
    let content = move || {
        let diagnosis = job.diagnosis.get();
        let report = &diagnosis.report;
        let Some(finding) = selected.get().and_then(|index| report.findings.get(index)) else {
            return no_fault::no_fault(report);
        };
        let is_primary = selected.get() == report.primary;
        view! {
            {(!is_primary).then(|| way_back(job, report))}
            {headline::headline(job, finding)}
            <dl class="answers">{answers::of_finding(job, report, finding)}</dl>
            {selected.get().map(lesson)}
        }
        .into_any()
    };
    let warning =
        |text: &String| view! { <p class="warning">{icon(Icon::Warning)} <span>{prose(text)}</span></p> };
    view! {
        <section class="verdict" aria-label="Verdict" data-testid="verdict" data-class=class>
            {move || job.with_report(|report| report.warnings.iter().map(warning).collect_view())}
            {content}
            <reply::Reply />
        </section>
    }
}

fn way_back(job: Job, report: &Report) -> impl IntoView + use<> {
    let primary = report.primary;
    let back = move |_| {
        primary.map_or_else(|| job.finding.set(None), |index| job.select(index));
        focus::rest_on(".verdict h1");
    };
    view! {
        <button class="link way-back" on:click=back>
            {icon(Icon::Back)}
            {if primary.is_some() { "Back to the first fault" } else { "Back to the summary" }}
        </button>
    }
}
