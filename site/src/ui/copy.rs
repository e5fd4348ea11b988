//! Text to take away.

use std::time::Duration;

use gloo_timers::future::sleep;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::icon::{Icon, icon};
use crate::host;

/// How long a button tells what came of pressing it.
const TELLING: Duration = Duration::from_secs(2);

/// The state of a button that copies text.
#[derive(Clone, Copy, Default)]
pub struct Copier {
    /// Whether the last attempt worked, for a moment after it.
    worked: RwSignal<Option<bool>>,
}

impl Copier {
    /// Puts `text` on the clipboard.
    pub fn copy(self, text: String) {
        spawn_local(async move {
            // The button may be gone by either time.
            self.worked.try_set(Some(host::copy(&text).await.is_ok()));
            sleep(TELLING).await;
            self.worked.try_set(None);
        });
    }

    /// What came of it, for a moment.
    pub fn outcome(self) -> Option<&'static str> {
        Some(if self.worked.get()? { "Copied" } else { "Select it to copy" })
    }

    pub fn icon(self) -> AnyView {
        icon(if self.worked.get() == Some(true) { Icon::Check } else { Icon::Copy })
    }
}

/// A command or a message, with a button that copies it.
#[component]
pub fn Copyable(
    text: String,
    /// What the button is called.
    label: &'static str,
    /// Whether it is a unified diff, whose lines are then coloured.
    #[prop(optional)]
    is_diff: bool,
) -> impl IntoView {
    let copier = Copier::default();
    let shown = if is_diff { diff_lines(&text) } else { text.clone().into_any() };
    let copy = move |_| copier.copy(text.clone());
    view! {
        <div class="copyable">
            <pre>{shown}</pre>
            <span role="status">{move || copier.outcome()}</span>
            <button class="button quiet" aria-label=label title=label on:click=copy>
                {move || copier.icon()}
            </button>
        </div>
    }
}

fn diff_lines(diff: &str) -> AnyView {
    let line = |(number, line): (usize, &str)| {
        // The first two name the file.
        let change = match line.as_bytes()[0] {
            _ if number < 2 => "place",
            b'@' | b'\\' => "place",
            b'+' => "added",
            b'-' => "removed",
            _ => "kept",
        };
        view! { <span data-change=change>{line.to_owned()}</span> }
    };
    diff.split_inclusive('\n').enumerate().map(line).collect_view().into_any()
}
