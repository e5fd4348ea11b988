//! The chain of events: the first fault and what followed from it, with the rest folded below.

use firstfault::Report;
use firstfault::report::{Finding, Role};
use leptos::prelude::*;

use crate::job::Job;
use crate::ui::{grouped, prose, role_mark, role_name};

/// Consequences shown before the rest are folded.
const OPEN_CONSEQUENCES: usize = 6;

/// The parts of the chain, as indices of findings.
#[derive(Default)]
struct Parts {
    main: Vec<usize>,
    later: Vec<usize>,
    runner_up: Vec<usize>,
    independent: Vec<usize>,
    noise: Vec<usize>,
}

impl Parts {
    fn of(report: &Report) -> Self {
        let findings = &report.findings;
        let leads =
            |index: usize| findings.get(index).is_some_and(|finding| finding.role == Role::Independent);
        let mut parts = Self::default();
        for (index, finding) in findings.iter().enumerate() {
            match finding.role {
                Role::Independent => {
                    let part = if finding.runner_up { &mut parts.runner_up } else { &mut parts.independent };
                    part.push(index);
                    part.extend((0..findings.len()).filter(|&other| {
                        findings[other].role == Role::Consequence && findings[other].follows == Some(index)
                    }));
                }
                Role::Consequence if finding.follows.is_some_and(leads) => {}
                Role::Noise => parts.noise.push(index),
                _ if parts.main.len() > OPEN_CONSEQUENCES => parts.later.push(index),
                _ => parts.main.push(index),
            }
        }
        parts
    }
}

/// The findings' indices, in the order that the chain shows them.
pub fn reading_order(report: &Report) -> Vec<usize> {
    let Parts { main, later, runner_up, independent, noise } = Parts::of(report);
    [main, later, runner_up, independent, noise].concat()
}

#[component]
pub fn Chain() -> impl IntoView {
    let job = Job::get();
    move || {
        job.with_report(|report| {
            let parts = Parts::of(report);
            let list = |indices: &[usize]| {
                let links = indices.iter().map(|&index| link(job, index, &report.findings[index]));
                (!indices.is_empty()).then(|| view! { <ol class="chain">{links.collect_view()}</ol> })
            };
            let folded = |label: &'static str, indices: Vec<usize>| {
                let (links, count) = (list(&indices)?, indices.len());
                let holds_selected = move || job.finding.get().is_some_and(|index| indices.contains(&index));
                Some(view! {
                    <details class="chain-fold" prop:open=holds_selected>
                        <summary>{label} <span class="count">{count}</span></summary>
                        {links}
                    </details>
                })
            };
            // A first fault by itself is no chain.
            (report.findings.len() > usize::from(report.primary.is_some())).then(|| {
                view! {
                    <section class="panel" data-testid="chain">
                        <h2>{if report.primary.is_some() { "Chain of events" } else { "Also in the log" }}</h2>
                        {list(&parts.main)}
                        {folded("More consequences", parts.later)}
                        {list(&parts.runner_up)}
                        {folded("Independent faults", parts.independent)}
                        {folded("Noise", parts.noise)}
                    </section>
                }
            })
        })
    }
}

fn link(job: Job, index: usize, finding: &Finding) -> impl IntoView + use<> {
    let who = match (finding.ranks.len(), finding.rank, finding.pid) {
        (2.., ..) => Some(format!("ranks {}", finding.ranks.abridged(3))),
        (_, Some(rank), _) => Some(format!("rank {rank}")),
        (.., pid) => pid.map(|pid| format!("pid {pid}")),
    };
    let times = (finding.count > 1).then(|| format!("{} reports", grouped(finding.count)));
    let line = finding.evidence.first().map(|span| format!("line {}", grouped(span.first_line)));
    let details = [Some(role_name(finding).to_owned()), who, times, line];
    let select = move |_| {
        job.select(index);
        // On a phone the whole page scrolls, and the verdict is at its top.
        window().scroll_to_with_x_and_y(0.0, 0.0);
    };
    view! {
        <li data-role=finding.role.name()>
            <button aria-current=move || (job.finding.get() == Some(index)).then_some("true") on:click=select>
                {role_mark(finding.role)}
                <span class="chain-title">{prose(&finding.title)}</span>
                <span class="chain-details">{details.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</span>
            </button>
        </li>
    }
}
