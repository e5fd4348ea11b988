//! The versions that the log reveals.

use super::figure::{Layout, Row, Section, Tone};
use crate::report::Report;

pub fn sections(report: &Report) -> Vec<Section> {
    let mut rows = Vec::new();
    for component in &report.environment {
        let mut row = Row::new(Tone::Plain, &component.name, &component.version, "");
        if let Some(conflict) = &component.conflict {
            (row.tone, row.badge, row.detail) = (Tone::Fault, "conflict".to_owned(), conflict.clone());
        }
        rows.push(Row { line: component.evidence.first().copied(), ..row });
    }
    if rows.is_empty() { Vec::new() } else { vec![Section::list("Versions in the log", Layout::Table, rows)] }
}
