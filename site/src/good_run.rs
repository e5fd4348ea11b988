//! The comparison with a run that worked: the ways to give one, and what changed since.

use firstfault::internal::base_name;
use firstfault::report::{Claim, Comparison};
use firstfault_protocol::GoodRun;
use leptos::prelude::*;

use crate::input::{Destination, Target};
use crate::job::Job;
use crate::session::Session;
use crate::source::Source;
use crate::ui::{Dialog, cite, cite_files, claim, prose, row};

/// Changes that are shown before the rest are folded.
const OPEN_CHANGES: usize = 5;

#[component]
pub fn GoodRunPanel() -> impl IntoView {
    let (session, diagnosis) = (Session::get(), Job::get().diagnosis);
    let open = RwSignal::new(false);
    Effect::new(move || {
        session.progress.track();
        open.set(false);
    });
    let can_change = untrack(|| session.joinable()).is_some();
    let content = move || match &diagnosis.get().report {
        firstfault::Report { comparison: Some(comparison), changes, .. } => {
            compared(comparison, changes, can_change.then_some(session))
        }
        _ if can_change => view! {
            <div class="good-run-offer">
                <button class="button" on:click=move |_| open.set(true)>"Compare with a good run"</button>
                {move || suggestion(session)}
            </div>
        }
        .into_any(),
        _ => ().into_any(),
    };
    view! {
        {content}
        <Dialog open title="Compare with a good run">
            <p class="dialog-lead">
                "Give the log or the folder of a run that worked, to see what changed since. Nothing of it is shared \
                 unless you tick it."
            </p>
            <Target destination=Destination::GoodRun />
        </Dialog>
    }
}

/// An earlier job among the files, once the table has found one that worked.
fn suggestion(session: Session) -> Option<AnyView> {
    let job = untrack(|| session.tab.on_show())?;
    job.diagnosis.report.primary?;
    let table = job.source.table.get()?;
    let own = table.names.iter().position(|name| Some(name) == job.diagnosis.name_in_table.as_ref())?;
    let name = table.names[table.many.success_from(own + 1)?].clone();
    let label = format!("Compare with {}", base_name(&name));
    let compare = move |_| session.compare(Source::of_good_run(GoodRun::Job(name.clone()), Vec::new()));
    Some(view! { <span><button class="link" on:click=compare>{label}</button> ", which shows no fault"</span> }.into_any())
}

/// There is no `session` for a link, whose comparison is in its sender's words.
fn compared(comparison: &Comparison, changes: &[Claim], session: Option<Session>) -> AnyView {
    let change =
        |it: &Claim| view! { {prose(&it.text)} {cite(&it.evidence)} {cite_files(&it.citations)} }.into_any();
    let (likeliest, rest) = changes.split_at(changes.len().min(OPEN_CHANGES));
    let folded = (!rest.is_empty()).then(|| {
        view! {
            <details class="chain-fold">
                <summary>"Less likely changes" <span class="count">{rest.len()}</span></summary>
                <dl class="answers">{row("Changed", rest.iter().map(change).collect())}</dl>
            </details>
        }
    });
    let action = match session {
        Some(session) => {
            let remove = move |_| session.compare(Source::of_good_run(GoodRun::Removed, Vec::new()));
            view! { <button class="link" aria-label="Remove the good run" on:click=remove>"Remove"</button> }
                .into_any()
        }
        None => "as the sender compared it".into_any(),
    };
    view! {
        <section class="panel good-run" data-testid="good-run">
            <h2>"Since the good run"</h2>
            <p><samp title=comparison.name.clone()>{base_name(&comparison.name).to_owned()}</samp> " · " {action}</p>
            <dl class="answers">
                {row("Doubt", comparison.doubts.iter().map(claim).collect())}
                {row("Changed", likeliest.iter().map(change).collect())}
                {row("Compared", comparison.notes.iter().map(claim).collect())}
            </dl>
            {folded}
        </section>
    }
    .into_any()
}
