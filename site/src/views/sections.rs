//! Figures, each with its heading and its caption.

use firstfault::internal::views::{Figure, Section};
use leptos::prelude::*;

use super::{grid, plot, rows, scale};
use crate::ui::{cite, prose};

pub fn sections(sections: &[Section]) -> AnyView {
    let draw = |section: &Section| {
        let figure = match &section.figure {
            Figure::Rows(all) => rows::list(all),
            Figure::Grid(groups) => grid::grid(groups, section),
            Figure::Scale(bars) => scale::scale(bars),
            Figure::Plot(drawn) => plot::plot(drawn),
        };
        view! {
            <div class="figure" data-layout=section.layout.name()>
                {(!section.heading.is_empty()).then(|| view! { <h2>{section.heading.clone()}</h2> }.into_any())}
                {figure}
                <p class="caption">{prose(&section.caption)} {cite(&section.evidence)}</p>
            </div>
        }
        .into_any()
    };
    sections.iter().map(draw).collect::<Vec<_>>().into_any()
}
