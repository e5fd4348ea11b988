//! The rows of a list of questions and answers.

use firstfault::report::Step;
use leptos::prelude::*;

use super::cite::group_label;
use super::copy::Copyable;
use super::text::{External, prose};

/// One question's row; nothing if it has no answer.
pub fn row(question: &'static str, answers: Vec<AnyView>) -> AnyView {
    if answers.is_empty() {
        return ().into_any();
    }
    let answers = answers.into_iter().map(|answer| view! { <dd>{answer}</dd> }).collect_view();
    view! { <div data-question=question><dt>{question}</dt> {answers}</div> }.into_any()
}

pub fn step(step: &Step) -> AnyView {
    view! {
        {group_label(step.group.as_deref())}
        {prose(&step.text)}
        {step.url.clone().map(|url| view! { " " <External url label="Read more" /> })}
        {step.command.clone().map(|text| view! { <Copyable text label="Copy the command" /> })}
        {step.diff.clone().map(|text| view! { <Copyable text label="Copy the diff" is_diff=true /> })}
    }
    .into_any()
}
