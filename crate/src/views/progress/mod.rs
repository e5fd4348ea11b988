//! The Progress view: a plot of each of the report's series.
//!
//! `frame` settles the axes, and `plot` draws a series within them.

mod frame;
mod plot;

use self::frame::Frame;
use super::{Figure, Layout, Section};
use crate::present::series::{NOT_FINITE, is_time_limit, place};
use crate::report::{Mark, MarkKind, Report, Series};

pub fn sections(report: &Report) -> Vec<Section> {
    let drawn: Vec<_> = report.progress.iter().filter(|series| !series.points.is_empty()).collect();
    let mut plots = Vec::new();
    for (index, series) in drawn.iter().enumerate() {
        let frame = Frame::new(series, &drawn);
        // A mark that several plots share is named above the first, and only drawn in the rest.
        let is_named = |mark: &Mark| {
            drawn[..index].iter().any(|above| frame::are_aligned(above, series) && above.marks.contains(mark))
        };
        plots.push((plot::plot(series, &frame, &is_named), caption(series, &frame)));
    }
    // With one margin for all, their axes line up.
    let labels = plots.iter().flat_map(|(plot, _)| &plot.y_ticks).map(|tick| tick.label.len());
    let margin = labels.max().unwrap_or(0) as u32;
    let mut sections = Vec::new();
    for (mut plot, caption) in plots {
        plot.margin = margin;
        sections.push(Section { caption, ..Section::new("", Layout::Plot, Figure::Plot(Box::new(plot))) });
    }
    sections
}

/// Whether the plots say more of the first fault than any other view.
pub fn comes_first(report: &Report) -> bool {
    let mut marks = report.progress.iter().flat_map(|series| &series.marks);
    let went_wrong = marks.any(|mark| matches!(mark.kind, MarkKind::Onset | MarkKind::Silence));
    is_time_limit(report) || report.primary.is_some() && went_wrong
}

fn caption(series: &Series, frame: &Frame) -> String {
    let mut sentences = Vec::new();
    if series.is_thinned {
        sentences.push(format!("Thinned to {} points: the log has more between them.", series.points.len()));
    }
    if let Some(last) = series.good.last()
        && frame.good.len() < series.good.len()
    {
        let end = place(series, last.x).replace('`', "'");
        sentences.push(match frame.good.is_empty() {
            true => format!("The good run is off this axis: it ends at {end}."),
            false => format!("Only part of the good run is drawn: it ends at {end}."),
        });
    }
    if frame.good.iter().any(|point| point.y.is_none()) {
        sentences.push(format!("Where the good run's line is missing, its value was {NOT_FINITE}."));
    }
    sentences.join(" ")
}
