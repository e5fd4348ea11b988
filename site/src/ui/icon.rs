//! Line icons on a 16-pixel grid.

use leptos::prelude::*;

#[derive(Clone, Copy)]
pub enum Icon {
    Back,
    Book,
    Check,
    Close,
    Copy,
    Down,
    Download,
    External,
    File,
    Keyboard,
    Lock,
    Paste,
    Plus,
    Search,
    Share,
    Up,
    Warning,
}

/// A decoration: whatever holds it needs words or a label of its own.
pub fn icon(icon: Icon) -> AnyView {
    let path = match icon {
        Icon::Back => "M13 8H3m4-4L3 8l4 4",
        Icon::Book => "M8 4.5C6.5 3 4 3 2 3v9.5c2 0 4.5 0 6 1.5 1.5-1.5 4-1.5 6-1.5V3c-2 0-4.5 0-6 1.5V14",
        Icon::Check => "m3 8.5 3.5 3.5L13 4.5",
        Icon::Close => "m4 4 8 8m0-8-8 8",
        Icon::Copy => "M5.5 5.5h8v8h-8zm-3 5v-8h8",
        Icon::Down => "m4 6 4 4 4-4",
        Icon::Download => "M8 2v8M5 7l3 3 3-3M3 13.5h10",
        Icon::External => "M5 11l6-6M6 5h5v5",
        Icon::File => "M9 2H3.5v12h9V5.5L9 2v3.5h3.5",
        Icon::Keyboard => "M1.5 4h13v8.5h-13zM4.5 7h0m2.3 0h0m2.4 0h0m2.3 0h0M5.5 10h5",
        Icon::Lock => "M3.5 7h9v6.5h-9zm2 0V5a2.5 2.5 0 0 1 5 0v2",
        Icon::Paste => "M5.5 3H3v11h10V3h-2.5m-5-1h5v2.5h-5zm0 6h5m-5 3h3",
        Icon::Plus => "M8 3v10M3 8h10",
        Icon::Search => "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0zm-1.2 3.3L14 14",
        Icon::Share => "M8 10V2M5 5l3-3 3 3M3 8.5v5h10v-5",
        Icon::Up => "m4 10 4-4 4 4",
        Icon::Warning => "M8 2 1.5 13.5h13zm0 4.5v3m0 2h0",
    };
    view! {
        <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
            <path d=path />
        </svg>
    }
    .into_any()
}
