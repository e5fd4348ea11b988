//! The answer for a help desk to send to the job's owner.

use leptos::prelude::*;

use crate::job::Job;
use crate::ui::Copier;

#[component]
pub fn Reply() -> impl IntoView {
    let (job, copier) = (Job::get(), Copier::default());
    let text = move || job.diagnosis.get().reply.clone();
    let is_of_link = job.diagnosis.get_untracked().link.is_some();
    let caveat = if is_of_link { "with the link's stand-ins" } else { "not redacted" };
    view! {
        <div class="reply">
            <button class="button" on:click=move |_| copier.copy(untrack(text))>{move || copier.icon()} "Copy reply"</button>
            <span role="status">{move || copier.outcome()}</span>
            <details>
                <summary>"A short answer for the job's owner, " {caveat}</summary>
                <pre>{text}</pre>
            </details>
        </div>
    }
}
