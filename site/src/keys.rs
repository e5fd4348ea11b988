//! Single-key shortcuts, and the dialog that lists them.

use leptos::ev;
use leptos::prelude::*;

use crate::browser::{happened_in, on_window};
use crate::ui::{Dialog, Icon, icon};

const KEYS: &[(&[&str], &str)] = &[
    (&["n", "p"], "Next and previous finding"),
    (&["v"], "Next view"),
    (&["r"], "Catalogue of messages, codes and known bugs"),
    (&["/"], "Search the log"),
    (&["Enter", "Shift Enter"], "Next and previous match"),
    (&["e"], "Evidence only"),
    (&["w"], "Wrap long lines"),
    (&["Home", "End"], "First and last line, in the log"),
    (&["Esc"], "Cancel reading a log"),
    (&["?"], "This list"),
];

/// Runs `action` when `key` is pressed outside fields and dialogs, for as long as the calling component lives.
pub fn on_key(key: &'static str, action: impl Fn() + 'static) {
    on_window(ev::keydown, move |event| {
        let plain = !(event.ctrl_key() || event.meta_key() || event.alt_key());
        if plain && event.key() == key && !happened_in(event, "input, textarea, select, dialog") {
            event.prevent_default();
            action();
        }
    });
}

/// The button for the list of shortcuts.
#[component]
pub fn KeyHelp() -> impl IntoView {
    let open = RwSignal::new(false);
    on_key("?", move || open.set(true));
    let row = |&(keys, what): &(&'static [&'static str], &'static str)| {
        view! {
            <dt>{keys.iter().map(|&key| view! { <kbd>{key}</kbd> }).collect_view()}</dt>
            <dd>{what}</dd>
        }
    };
    view! {
        <button class="button quiet when-wide" aria-label="Keys" title="Keys (?)" on:click=move |_| open.set(true)>
            {icon(Icon::Keyboard)}
        </button>
        <Dialog open title="Keys">
            <dl class="keys">{KEYS.iter().map(row).collect_view()}</dl>
        </Dialog>
    }
}
