//! The visible place to paste, type, drop or pick.

use leptos::html::Input;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::destination::Destination;
use crate::session::Session;
use crate::ui::{Icon, icon};

/// A real text area, so that a right click or a long press offers Paste. A paste never enters it, since laying
/// out megabytes would freeze the page.
#[component]
pub fn Target(destination: Destination) -> impl IntoView {
    let session = Session::get();
    let typed = RwSignal::new(String::new());
    let submit = move || destination.take_text(session, &typed.get_untracked());
    let on_input = move |text: String| {
        // Some phone keyboards insert the clipboard with no paste event.
        let pasted = typed.with_untracked(String::is_empty) && text.trim().contains('\n');
        typed.set(text);
        if pasted {
            submit();
        }
    };
    let adds = destination == Destination::ThisJob;
    let compares = destination == Destination::GoodRun;
    let own_picker = NodeRef::<Input>::new();
    let pick = move |_| {
        let picker = own_picker.get().map(Into::into).or_else(|| {
            document().get_element_by_id("new-job-files").map(JsCast::unchecked_into::<HtmlElement>)
        });
        picker.inspect(HtmlElement::click);
    };
    let take = move |event| destination.take_picked(session, &event_target(&event));
    let picker = (destination != Destination::NewJob)
        .then(|| view! { <input type="file" multiple hidden node_ref=own_picker on:change=take /> });
    let folder_picker = NodeRef::<Input>::new();
    let pick_folder = move |_| {
        if let Some(picker) = folder_picker.get() {
            picker.set_webkitdirectory(true);
            picker.click();
        }
    };
    let is_empty = move || typed.with(String::is_empty);
    view! {
        <div class="target" class:adds=adds class:compares=compares>
            <textarea
                aria-label="Paste a log"
                spellcheck="false"
                autocomplete="off"
                autocapitalize="off"
                on:input:target=move |event| on_input(event.target().value())
                on:paste=move |event| {
                    event.prevent_default();
                    destination.take_transfer(session, event.clipboard_data());
                }
            />
            <div class="target-prompt" class:hidden=move || !is_empty()>
                {icon(Icon::Paste)}
                <strong>"Paste a log, or drop files"</strong>
                <span>"One log, the job's folder or an archive of it, gigabytes if need be"</span>
                <div class="target-pickers">
                    <button class="button" on:click=pick>"Choose files…"</button>
                    <button class="button" on:click=pick_folder>"Choose a folder…"</button>
                </div>
            </div>
            <Show when=move || !is_empty()>
                <button class="button primary target-submit" on:click=move |_| submit()>{if compares { "Compare" } else { "Diagnose" }}</button>
            </Show>
            {picker}
            <input type="file" hidden node_ref=folder_picker on:change=take />
        </div>
    }
}
