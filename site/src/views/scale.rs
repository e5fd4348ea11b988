//! Runs of bytes, one under another on the same scale.

use firstfault::internal::views::Bar;
use leptos::prelude::*;

pub fn scale(bars: &[Bar]) -> AnyView {
    let draw = |bar: &Bar| {
        // A label grows towards the middle, where there is room for it.
        let side = if bar.start + bar.end > 100 { "right" } else { "left" };
        let extent = format!("--start:{}%;--end:{}%", bar.start, bar.end);
        view! { <p class="extent" data-tone=bar.tone.name() data-side=side style=extent><span>{bar.label.clone()}</span></p> }
            .into_any()
    };
    bars.iter().map(draw).collect::<Vec<_>>().into_any()
}
