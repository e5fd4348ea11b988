//! What the page's views show, ready to draw. None of it is in the [`Report`], and `--json` does not print it.
//!
//! [`views`] gives a [`View`] for each topic that the log has data for, and each file here builds one. They
//! share the few shapes in `figure`, so the page needs little code and holds no knowledge of logs.

mod address_space;
mod block;
mod code_search;
mod codes;
mod collectives;
mod dispatches;
mod environment;
mod figure;
mod gpu;
mod interleaving;
mod progress;
mod rank_lines;
mod ranks;
mod stack;
mod stack_tree;
#[cfg(test)]
mod tests;

pub(crate) use code_search::codes_named;
pub use figure::{Bar, Cell, Cells, Figure, Flag, Layout, Plot, Row, Section, Stop, Tick, Tone, Topic, View};

use crate::Analysis;
use crate::diagnose::{Case, Diagnosis};
use crate::report::{Finding, Report};
use crate::text::counted;

/// Where Progress stands unless it comes first: after the views of the fault, and before those to look things up in.
const PLACE_OF_PROGRESS: usize = 5;

/// The views of one finding and of the job around it. `report` is the analysis's own, or a link's.
pub fn views(analysis: &Analysis, report: &Report, finding: Option<usize>) -> Vec<View> {
    let diagnosis = analysis.diagnosis();
    let finding = finding.and_then(|index| report.findings.get(index));
    let case = finding.and_then(|finding| case_of(finding, diagnosis));
    let (mut memory, mut on_gpu) = (Vec::new(), Vec::new());
    if let Some((finding, case)) = finding.zip(case) {
        memory.extend(block::sections(finding, case));
        memory.extend(address_space::section(finding, case, diagnosis.job));
        on_gpu = gpu::sections(finding, case, diagnosis);
    }
    let mut of_ranks = ranks::sections(report, diagnosis);
    of_ranks.extend(stack_tree::section(report, diagnosis));
    let mut of_stack = finding.map(|finding| stack::sections(finding, case, diagnosis)).unwrap_or_default();
    of_stack.extend(case.and_then(|case| stack_tree::of_threads(case, diagnosis)));
    let mut all = vec![
        (Topic::Collectives, collectives::sections(&diagnosis.job.collectives)),
        (Topic::Stack, of_stack),
        (Topic::Ranks, of_ranks),
        (Topic::Memory, memory),
        (Topic::Gpu, on_gpu),
        (Topic::Environment, environment::sections(report)),
        (Topic::Codes, codes::sections(case, diagnosis)),
    ];
    let place = if progress::comes_first(report) { 0 } else { PLACE_OF_PROGRESS };
    all.insert(place, (Topic::Progress, progress::sections(report)));
    let with_data = all.into_iter().filter(|(_, sections)| !sections.is_empty());
    with_data.map(|(topic, sections)| View { topic, sections }).collect()
}

/// Says that the frames with this key are not the user's code, or takes that back.
pub fn toggle_disowned(analysis: &mut Analysis, key: &str) {
    let mut keys = analysis.disowned.clone();
    match keys.iter().position(|known| known == key) {
        Some(index) => drop(keys.remove(index)),
        None => keys.push(key.to_owned()),
    }
    analysis.disown(keys);
}

/// A link's findings are the sender's and its cases the reader's, so they are matched by lines and not by index.
pub(crate) fn case_of<'a>(finding: &Finding, diagnosis: Diagnosis<'a>) -> Option<&'a Case> {
    finding.evidence.iter().find_map(|cited| {
        let starts_there = |case: &&Case| {
            let span = case.event().extent.span;
            (span.file, span.first_line) == (cited.file, cited.first_line)
        };
        diagnosis.cases.iter().find(starts_there)
    })
}

/// What a picture of `case` must say if it is from a link that holds only some of the finding's reports.
fn partial_link(finding: &Finding, case: &Case) -> Option<String> {
    let (held, all) = (case.fold.count, finding.count);
    (held < all).then(|| {
        format!("This link holds only {held} of {}, and the rest are not drawn.", counted(all, "report"))
    })
}
