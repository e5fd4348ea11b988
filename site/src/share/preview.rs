//! Exactly the lines that will be shared. A click hides any word of them, or shows what a stand-in replaced.

use firstfault::Report;
use firstfault::internal::share::{Marked, Replacement, Share};
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::draft::Draft;
use crate::job::Job;
use crate::ui::{count_of, grouped};

/// The attribute in which a stand-in holds what it replaced.
const ORIGINAL: &str = "data-was";

pub fn preview(draft: Draft) -> AnyView {
    let job = Job::get();
    // One listener serves thousands of words.
    let click = move |event: MouseEvent| {
        let Some(target) = event.target().and_then(|target| target.dyn_into::<Element>().ok()) else {
            return;
        };
        if let Some(original) = target.get_attribute(ORIGINAL) {
            draft.show(original);
        } else if target.tag_name() == "I" {
            draft.hide(target.text_content().unwrap_or_default());
        }
    };
    view! {
        <div class="share-heading">
            <h3>"What is shared"</h3>
            <span>{move || draft.with_share(extent)}</span>
        </div>
        <ul class="share-table" aria-label="Replacements">
            {move || shown(draft)}
            {move || draft.with_share(|share| replacements(draft, share))}
        </ul>
        <div
            class="share-preview"
            data-testid="share-preview"
            role="group"
            aria-label="Shared lines"
            tabindex="0"
            on:click=click
        >
            {move || draft.with_share(|share| job.with_report(|report| rows(share, report)))}
        </div>
        <p class="share-hint">"Click a word to hide it, or a stand-in to show what it replaced."</p>
    }
    .into_any()
}

fn extent(share: &Share) -> String {
    let shared = share.lines.len() as u64;
    let lines = match (share.left_out.lines, share.left_out.shortened) {
        (0, 0) => format!("the whole log, {}", count_of(shared, "line")),
        (left_out, _) => format!("{} of {}", grouped(shared), count_of(shared + left_out, "line")),
    };
    let plots = if share.series.is_empty() { "" } else { ", the plots" };
    match share.left_out.shortened {
        0 => format!("the verdict{plots} and {lines}"),
        shortened => format!("the verdict{plots} and {lines}, {} of them shortened", grouped(shortened)),
    }
}

fn shown(draft: Draft) -> AnyView {
    let row = |value: String| {
        let (label, text) = (format!("Hide {value} again"), value.clone());
        view! {
            <li>
                <button class="share-shown" title=label.clone() aria-label=label on:click=move |_| draft.hide(value.clone())>
                    <samp>{text}</samp> " is shown"
                </button>
            </li>
        }
    };
    draft.shown.get().into_iter().map(row).collect_view().into_any()
}

fn replacements(draft: Draft, share: &Share) -> AnyView {
    if share.replacements.is_empty() {
        return view! { <li>"Nothing is replaced."</li> }.into_any();
    }
    let row = |Replacement { original, stand_in, .. }: &Replacement| {
        let (label, value) = (format!("Show {original} in place of {stand_in}"), original.clone());
        view! {
            <li>
                <button title=label.clone() aria-label=label on:click=move |_| draft.show(value.clone())>
                    <del>{original.clone()}</del> " → " <mark>{stand_in.clone()}</mark>
                </button>
            </li>
        }
    };
    share.replacements.iter().map(row).collect_view().into_any()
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
    for (heading, lines) in [
        ("Values for the plots", &share.series),
        ("From your own files", &share.own_lines),
        ("Of the good run", &share.good_run),
    ] {
        if !lines.is_empty() {
            rows.push(view! { <p class="share-file">{heading}</p> }.into_any());
        }
        rows.extend(
            lines.iter().map(|line| view! { <p><span /> <samp>{marked(line)}</samp></p> }.into_any()),
        );
    }
    rows
}

fn marked(Marked { text, marks }: &Marked) -> AnyView {
    let (mut parts, mut done) = (Vec::new(), 0);
    for mark in marks {
        parts.extend(words(&text[done..mark.range.start]));
        let (stand_in, title) = (text[mark.range.clone()].to_owned(), format!("Was {}", mark.original));
        parts.push(view! { <mark title=title data-was=mark.original.clone()>{stand_in}</mark> }.into_any());
        done = mark.range.end;
    }
    parts.extend(words(&text[done..]));
    parts.into_any()
}

/// `text`, with each word in an element of its own.
fn words(mut text: &str) -> Vec<AnyView> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut parts = Vec::new();
    while let Some(first) = text.chars().next() {
        let run;
        (run, text) = text.split_at(text.find(|c| is_word(c) != is_word(first)).unwrap_or(text.len()));
        let run = run.to_owned();
        parts.push(if is_word(first) { view! { <i>{run}</i> }.into_any() } else { run.into_any() });
    }
    parts
}
