//! Says which files were read, and lets the user give any of them another role.

use firstfault::internal::shared_folder;
use firstfault::report::{FileRole, GivenFile};
use firstfault_protocol::Choice;
use leptos::prelude::*;

use crate::job::Job;
use crate::session::{Goal, Session};
use crate::source::Source;
use crate::ui::count_of;

#[component]
pub fn FileList() -> impl IntoView {
    let (session, job) = (Session::get(), Job::get());
    // A change of role draws the result afresh, and the list is still wanted then.
    let is_open = RwSignal::new(
        untrack(|| session.tab.on_show()).is_some_and(|job| !job.source.choice.roles.is_empty()),
    );
    move || {
        let inventory = job.with_report(|report| report.inventory.clone())?;
        let folder = shared_folder(inventory.files.iter().map(|file| &*file.name)).len();
        let unlisted = (inventory.unlisted > 0).then(
            || view! { <li class="files-more">"and " {count_of(inventory.unlisted, "more file")}</li> },
        );
        let rows = move || {
            is_open
                .get()
                .then(|| inventory.files.iter().map(|file| row(session, file, folder)).collect_view())
        };
        let toggle = move |event: web_sys::Event| {
            is_open.set(event_target::<web_sys::Element>(&event).has_attribute("open"))
        };
        Some(view! {
            <details class="files" data-testid="files" open=is_open.get_untracked() on:toggle=toggle>
                <summary>{inventory.summary}</summary>
                <ul>{rows} {unlisted}</ul>
            </details>
        })
    }
}

fn row(session: Session, file: &GivenFile, folder: usize) -> AnyView {
    let (name, shown) = (file.name.clone(), file.name[folder..].to_owned());
    let change = move |event: web_sys::Event| {
        let value = event_target_value(&event);
        let role = FileRole::ALL.iter().find(|role| role.name() == value);
        if let (Some(&role), Some(job)) = (role, untrack(|| session.joinable())) {
            let choice = Choice { roles: vec![(name.clone(), role)], ..Choice::default() };
            session.read(Source { choice, ..Source::default() }, Goal::MoreOf(job));
        }
    };
    let (now, label) = (file.role, format!("Role of {shown}"));
    // If the change is refused, the alert comes and the list goes back.
    let value = move || session.alert.with(|_| now.name());
    let option = |role: &FileRole| view! { <option selected=*role == now>{role.name()}</option> };
    view! {
        <li data-skipped=file.role == FileRole::Skipped>
            <samp title=file.name.clone()>{shown}</samp>
            <span>{file.reason.clone()}</span>
            <select class="field" aria-label=label disabled=!file.can_change on:change=change prop:value=value>
                {FileRole::ALL.iter().map(option).collect_view()}
            </select>
        </li>
    }
    .into_any()
}
