//! Exactly the lines that will be shared, with each replacement marked.

use firstfault::Report;
use firstfault::internal::share::{Marked, Replacement, Share};
use leptos::prelude::*;

use super::draft::Draft;
use crate::job::Job;
use crate::ui::{count_of, grouped};

/// Replacements that are spelt out above the lines. The marks in the lines tell of the rest.
const LISTED: usize = 12;

pub fn preview(draft: Draft) -> AnyView {
    let job = Job::get();
    view! {
        <div class="share-heading">
            <h3>"What is shared"</h3>
            <span>{move || draft.with_share(extent)}</span>
        </div>
        <ul class="share-table" aria-label="Replacements">{move || draft.with_share(replacements)}</ul>
        <div class="share-preview" data-testid="share-preview" role="group" aria-label="Shared lines" tabindex="0">
            {move || draft.with_share(|share| job.with_report(|report| rows(share, report)))}
        </div>
    }
    .into_any()
}

fn extent(share: &Share) -> String {
    let shared = share.lines.len() as u64;
    match share.left_out.lines {
        0 => format!("the verdict and the whole log, {}", count_of(shared, "line")),
        left_out => format!("the verdict and {} of {}", grouped(shared), count_of(shared + left_out, "line")),
    }
}

fn replacements(share: &Share) -> AnyView {
    let row = |Replacement { original, stand_in, .. }: &Replacement| {
        view! { <li><del>{original.clone()}</del> " → " <mark>{stand_in.clone()}</mark></li> }
    };
    let rest = match share.replacements.len() {
        0 => Some("Nothing was replaced.".to_owned()),
        1..=LISTED => None,
        count => Some(format!("and {} more", count - LISTED)),
    };
    let listed = share.replacements.iter().take(LISTED).map(row).collect_view();
    view! { {listed} {rest.map(|rest| view! { <li>{rest}</li> })} }.into_any()
}

fn rows(share: &Share, report: &Report) -> Vec<AnyView> {
    let mut rows = Vec::new();
    let gap = |lines: u64| {
        (lines > 0)
            .then(|| view! { <p class="share-gap">{count_of(lines, "line")} " left out"</p> }.into_any())
    };
    for (file, name) in &share.files {
        rows.push(view! { <p class="share-file">{marked(name)}</p> }.into_any());
        let mut last = 0;
        for line in share.lines.iter().filter(|line| line.file == *file) {
            rows.extend(gap(line.line - last - 1));
            rows.push(view! { <p><span>{line.line}</span> <samp>{marked(&line.text)}</samp></p> }.into_any());
            last = line.line;
        }
        rows.extend(gap(report.files.get(*file).map_or(0, |file| file.lines.saturating_sub(last))));
    }
    rows
}

fn marked(Marked { text, marks }: &Marked) -> AnyView {
    let (mut parts, mut done) = (Vec::new(), 0);
    for mark in marks {
        let (before, stand_in) =
            (text[done..mark.range.start].to_owned(), text[mark.range.clone()].to_owned());
        parts.push(view! { {before} <mark title=format!("Was {}", mark.original)>{stand_in}</mark> });
        done = mark.range.end;
    }
    view! { {parts} {text[done..].to_owned()} }.into_any()
}
