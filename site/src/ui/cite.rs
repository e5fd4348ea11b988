//! How a claim is shown: with its confidence, its source and a link to its lines.

use firstfault::internal::present::file_label;
use firstfault::report::{Citation, Claim, Confidence, Finding, Role, Span};
use leptos::prelude::*;

use super::text::{External, grouped, prose};
use crate::job::Job;

/// A link to the first of these runs of lines. Each further click moves on to the next.
pub fn cite(spans: &[Span]) -> AnyView {
    let job = Job::get();
    let Some(&first) = spans.first() else { return ().into_any() };
    let diagnosis = job.diagnosis.get_untracked();
    let files = &diagnosis.report.files;
    let file = (files.len() > 1).then(|| format!("{}, ", file_label(files, first.file)));
    let lines = match first.first_line == first.last_line {
        true => format!("line\u{a0}{}", grouped(first.first_line)),
        false => format!("lines\u{a0}{}–{}", grouped(first.first_line), grouped(first.last_line)),
    };
    let more = (spans.len() > 1).then(|| format!("\u{a0}+{}", spans.len() - 1));
    let hint = if more.is_some() { "Show in the log; click again for the next" } else { "Show in the log" };
    let label = [file, Some(lines), more].into_iter().flatten().collect::<String>();
    let spans = spans.to_vec();
    // The first click goes to the lines that the label names, even if something else has selected them.
    let mut last_shown = None;
    let go = move |_| {
        let still_shown = last_shown.filter(|&at: &usize| Some(spans[at]) == job.lines.get_untracked());
        let at = still_shown.map_or(0, |at| (at + 1) % spans.len());
        last_shown = Some(at);
        job.go_to(spans[at]);
    };
    view! { " " <button class="cite" title=hint on:click=go>{label}</button> }.into_any()
}

/// Evidence that the log viewer cannot show, in words.
pub fn cite_files(citations: &[Citation]) -> AnyView {
    let all: Vec<_> = citations.iter().map(Citation::to_string).collect();
    (!all.is_empty())
        .then(|| view! { " " <span class="cited-file">{format!("from {}", all.join(", "))}</span> })
        .into_any()
}

/// The word for how far to trust something.
pub fn confidence(level: Confidence) -> AnyView {
    let meaning = match level {
        Confidence::Proven => "The cited lines say so",
        Confidence::Likely => "Inferred from the cited lines",
        _ => "Consistent with the cited lines, and worth checking",
    };
    view! { " " <span class="confidence" data-level=level.name() title=meaning>{level.name()}</span> }
        .into_any()
}

/// Marks what comes from the hosting group's `site.toml`.
pub fn group_label(group: Option<&str>) -> AnyView {
    let label = |name: &str| view! { <span class="group" title="From this site's own rules">{name.to_owned()}</span> " " };
    group.map(label).into_any()
}

/// A claim, in a run of text.
pub fn claim(claim: &Claim) -> AnyView {
    view! {
        {group_label(claim.group.as_deref())}
        {prose(&claim.text)}
        {claim.url.clone().map(|url| view! { " " <External url label="Read more" /> })}
        {confidence(claim.confidence)}
        {cite(&claim.evidence)}
        {cite_files(&claim.citations)}
    }
    .into_any()
}

/// A role's shape, so that colour is never the only signal.
pub fn role_mark(role: Role) -> AnyView {
    view! { <span class="mark" data-role=role.name() aria-hidden="true" /> }.into_any()
}

/// A finding's place in the chain, in words.
pub fn role_name(finding: &Finding) -> &'static str {
    match finding.role {
        Role::Primary => "First fault",
        Role::Independent if finding.runner_up => "Might be first instead",
        Role::Independent => "Independent fault",
        Role::Consequence => "Consequence",
        _ => "Noise",
    }
}
