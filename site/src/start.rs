//! The start page.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::catalogue::Catalogue;
use crate::earlier::EarlierJobs;
use crate::examples::{EXAMPLES, Example};
use crate::host;
use crate::input::{Destination, Target};
use crate::session::Session;
use crate::ui::{Icon, icon};

#[component]
pub fn StartPage() -> impl IntoView {
    let (session, catalogue) = (Session::get(), Catalogue::get());
    let open = move |name: &'static str| {
        spawn_local(async move {
            match host::example(name).await {
                Ok(file) => session.analyse(vec![web_sys::File::from(file).into()]),
                Err(error) => {
                    session.alert.set(Some(format!("Cannot load the example ({}).", host::describe(error))))
                }
            }
        });
    };
    let example = move |example: &'static Example| {
        view! {
            <li>
                <button on:click=move |_| open(example.name)>
                    <strong>{example.title}</strong>
                    <span>{example.tools} {example.name.starts_with("synthetic-").then_some(" · synthetic")}</span>
                </button>
            </li>
        }
    };
    let download = move |_| {
        spawn_local(async move {
            if let Err(error) = host::download_single_file().await {
                session.alert.set(Some(format!("The download failed ({}).", host::describe(error))));
            }
        });
    };
    let single_file = (!host::is_single_file()).then(|| {
        view! {
            " It works offline, and "
            <button class="link" on:click=download>"as one file"</button>
            " for machines with no network."
        }
    });
    view! {
        <main class="start">
            <h1>"What broke first?"</h1>
            <p class="start-lead">
                "From the log of a crashed HPC or GPU job: the first fault, whose it is, and what to run next."
            </p>
            <Target destination=Destination::NewJob />
            <p class="start-promise">
                {icon(Icon::Lock)}
                <span>
                    <strong>"Your log stays on this machine."</strong>
                    " It is read in this tab, and the browser forbids the page to contact any other site."
                    {single_file}
                </span>
            </p>
            <EarlierJobs />
            <h2>"Or try an example"</h2>
            <ul class="examples">{EXAMPLES.iter().map(example).collect_view()}</ul>
            <p class="start-catalogue">
                "Only have one line, or an exit code? "
                <button class="link" on:click=move |_| catalogue.show(None)>"Look it up"</button>
                "."
            </p>
        </main>
    }
}
