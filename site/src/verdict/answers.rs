//! The rows under the headline, one for each question that the log answers.

use firstfault::Report;
use firstfault::internal::base_name;
use firstfault::internal::present::blame_label;
use firstfault::report::{Claim, Finding, Listing, Location, Responsibility, Role};
use leptos::prelude::*;

use crate::input::ask_for_binaries;
use crate::job::Job;
use crate::ui::{Copyable, cite, claim, prose, row, step};

/// Findings named under "Ignore". The chain has them all.
const NAMED_IGNORABLE: usize = 3;

fn claims(claims: &[Claim]) -> Vec<AnyView> {
    claims.iter().map(claim).collect()
}

pub fn of_finding(job: Job, report: &Report, finding: &Finding) -> Vec<AnyView> {
    let is_primary = finding.role == Role::Primary;
    let mut rows = vec![
        row(
            "Message",
            finding
                .message
                .as_deref()
                .into_iter()
                .filter(|text| !finding.title.contains(text))
                .map(message)
                .collect(),
        ),
        row(
            "Follows",
            finding.follows.and_then(|index| other_finding(job, report, index)).into_iter().collect(),
        ),
        row("Points at", finding.responsibility.iter().map(responsibility).collect()),
        place_in_code(finding),
        row("The line", finding.listing.iter().map(listing).collect()),
        row("Lines", is_primary.then(|| ask_for_binaries(report)).flatten().into_iter().collect()),
        row("Why", claims(&finding.causes)),
        row("Ignore", if is_primary { ignorable(job, report) } else { Vec::new() }),
        row("Next", finding.next.iter().map(step).collect()),
        row("Notes", claims(&finding.notes)),
    ];
    if is_primary {
        rows.extend(what_is_lacking(report));
    }
    rows
}

/// What the log lacks, and how to ask for it.
pub fn what_is_lacking(report: &Report) -> [AnyView; 2] {
    let request = |text: &String| view! { <div class="request"><Copyable text=text.clone() label="Copy the request" /></div> };
    [
        row("Missing", claims(&report.missing)),
        row("Ask for", report.request.iter().map(|text| request(text).into_any()).collect()),
    ]
}

fn message(text: &str) -> AnyView {
    view! { <samp>{text.to_owned()}</samp> }.into_any()
}

fn responsibility(whose: &Responsibility) -> AnyView {
    let party = match &whose.library {
        Some(library) => format!("{}: {library}.", whose.party.name()),
        None => format!("{}.", whose.party.name()),
    };
    view! { <strong>{party}</strong> " " {claim(&whose.claim)} }.into_any()
}

fn place_in_code(finding: &Finding) -> AnyView {
    let innermost = finding.innermost.as_ref().filter(|&place| Some(place) != finding.blame.as_ref());
    let innermost = innermost.filter(|place| place.short_name.is_some() || place.position().is_some());
    match &finding.blame {
        Some(blame) => {
            let inner = innermost
                .map(|place| view! { <span class="aside">"Innermost frame: " {location(place)}</span> });
            let own = view! { <span class="blame">{location(blame)}</span> };
            row(
                blame_label(finding),
                [own.into_any()].into_iter().chain(inner.map(IntoAny::into_any)).collect(),
            )
        }
        None => row("Innermost", innermost.map(location).into_iter().collect()),
    }
}

fn listing(listing: &Listing) -> AnyView {
    let line = |(text, number): (&String, u64)| {
        let is_meant = (number == listing.line).then_some("true");
        view! { <p aria-current=is_meant><span>{number}</span> <samp>{text.clone()}</samp></p> }
    };
    view! {
        <figure class="listing" data-testid="listing">
            <figcaption title=listing.file.clone()>{base_name(&listing.file).to_owned()}</figcaption>
            {listing.lines.iter().zip(listing.first_line..).map(line).collect_view()}
        </figure>
    }
    .into_any()
}

fn location(place: &Location) -> AnyView {
    let path = place.file.clone().or_else(|| place.module.clone());
    let position = place.position().map(|position| view! { <code title=path>{position}</code> });
    let name = place.short_name.clone().or_else(|| place.function.clone());
    let function = name.map(|name| view! { <code title=place.function.clone()>{name}</code> });
    let joint = (function.is_some() && position.is_some()).then_some(if place.file.is_some() {
        " at "
    } else {
        " in "
    });
    view! { {function} {joint} {position} {cite(place.evidence.as_slice())} }.into_any()
}

fn other_finding(job: Job, report: &Report, index: usize) -> Option<AnyView> {
    let finding = report.findings.get(index)?;
    let select = move |_| job.select(index);
    let title = view! { <button class="link plain" title="Explain this" on:click=select>{prose(&finding.title)}</button> };
    Some(view! { {title} {cite(&finding.evidence)} }.into_any())
}

fn ignorable(job: Job, report: &Report) -> Vec<AnyView> {
    let harmless = |&index: &usize| matches!(report.findings[index].role, Role::Consequence | Role::Noise);
    let indices: Vec<usize> = (0..report.findings.len()).filter(harmless).collect();
    let named = indices.iter().take(NAMED_IGNORABLE).filter_map(|&index| other_finding(job, report, index));
    let rest = indices.len().saturating_sub(NAMED_IGNORABLE);
    let rest = (rest > 0)
        .then(|| view! { <span class="aside">{format!("and {rest} more, in the chain below")}</span> });
    named.chain(rest.map(IntoAny::into_any)).collect()
}
